# R's answers for k-means and MDS on data that the book does not use. Run from this folder.
source("methods.R")

sets <- list(
  # Forensic glass, from MASS (GPL-2 | GPL-3): columns of mostly zeros, outliers, a repeated row.
  glass = MASS::fgl[1:9],
  # Breast biopsies, from MASS (GPL-2 | GPL-3): scores from 1 to 10, with many identical rows.
  biopsy = na.omit(MASS::biopsy[2:10]),
  # Longley's economic series, from datasets (part of R, GPL): 16 rows, nearly collinear.
  longley = datasets::longley
)
for (name in names(sets)) {
  x <- sets[[name]]
  write.csv(x, file.path("data", paste0("distances-", name, ".csv")), row.names = FALSE)
  analyse("kmeans", x, file.path("tables", paste0(name, "-kmeans")))
  for (metric in c("euclidean", "manhattan")) {
    analyse("mds", x, file.path("tables", paste0(name, "-", metric)), metric = metric)
  }
}

# A non-metric map of many rows, some of them identical.
apart <- dist(scale(head(sets$biopsy, 400)))
ordinal <- vegan::monoMDS(apart, cmdscale(apart), maxit = 500, sratmax = 1 - 1e-9, sfgrmin = 1e-9)
write_tables(list(fit = fit_table(stress = ordinal$stress)), file.path("tables", "biopsy-nonmetric"))
