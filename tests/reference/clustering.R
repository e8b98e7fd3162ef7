# R's answers for hierarchical clustering, mixtures and maps of distances, on data that the book
# does not analyse in these ways. Run from this folder.
source("methods.R"); source("further.R")
keep <- function(tables, name) write_tables(tables, file.path("tables", name))
store <- function(d, name) {
  write.csv(d, file.path("data", paste0("clusters-", name, ".csv")), row.names = FALSE)
  invisible(d)
}

# From datasets (part of R, GPL) and MASS (GPL-2 | GPL-3).
faithful <- store(datasets::faithful, "faithful")
crabs <- store(MASS::crabs[4:8], "crabs")
glass <- MASS::fgl[1:9]
for (name in c("crabs", "glass")) {
  for (linkage in c("ward.D2", "average", "complete", "single")) {
    keep(hierarchical(get(name), linkage), paste0(name, "-", sub(".D2", "", linkage)))
  }
}
for (name in c("faithful", "crabs")) keep(mixture(get(name)), paste0(name, "-mixture"))

cars <- MASS::Cars93[c("Type", "Price", "MPG.city", "AirBags", "DriveTrain", "Weight", "Origin")]
cars$AirBags <- ordered(cars$AirBags, c("None", "Driver only", "Driver & Passenger"))
keep(hierarchical(store(cars, "cars"), "average", gower = TRUE), "cars-gower")

matrices <- list(roads = eurodist, voting = as.dist(HSAUR3::voting), cities = UScitiesD)
store(labelled("city", as.matrix(UScitiesD)), "cities")
for (name in names(matrices)) {
  d <- matrices[[name]]
  tree <- hclust(d, "average")
  set.seed(1)
  nonmetric <- vegan::metaMDS(d, 2, try = 50, trymax = 50, trace = 0, sratmax = 1 - 1e-10, maxit = 2000)
  keep(list(
    coordinates = from_distances(d)$coordinates,
    merges = data.frame(k = 1:9, height = rev(tree$height)[1:9]),
    fit = fit_table(goodness_of_fit = cmdscale(d, eig = TRUE)$GOF[1], stress = nonmetric$stress,
                    cophenetic_correlation = cor(d, cophenetic(tree)))
  ), paste0(name, "-distances"))
}

# Tied distances, which the last digit of the scaled values settles.
keep(hierarchical(faithful, "average"), "faithful-average")
trial <- store(transform(carData::OBrienKaiserLong, hour = as.integer(hour)), "trial")  # GPL >= 2
merged <- hclust(cluster::daisy(trial, "gower"), "average")$height
keep(list(merges = data.frame(step = seq_along(merged), height = merged)), "trial-gower")

# Supplementary columns: FactoMineR on the components, and R's tests on the species as clusters.
birds <- na.omit(as.data.frame(palmerpenguins::penguins))
model <- FactoMineR::PCA(birds[c(3:5, 6, 2)], ncp = 2, quanti.sup = 4, quali.sup = 5, graph = FALSE)
counts <- table(birds$species, birds$island)
keep(list(
  dimensions = labelled("row", rbind(model$quanti.sup$cor, model$quali.sup$eta2, model$quali.sup$v.test)),
  fit = fit_table(kruskal = unname(kruskal.test(body_mass_g ~ species, birds)$statistic),
                  eta_squared = summary(lm(body_mass_g ~ species, birds))$r.squared,
                  chi_square = unname(chisq.test(counts)$statistic),
                  adjusted_rand = mclust::adjustedRandIndex(birds$species, birds$island))
), "penguins-supplementary")
