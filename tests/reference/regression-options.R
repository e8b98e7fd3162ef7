# R's answers for formulas, surveys, imputation and predictions in linear and logistic regression.
# Run from the project's root: Rscript tests/reference/regression-options.R
source("tests/reference/methods.R"); source("tests/reference/further.R")
from <- function(name, package) get(data(list = name, package = package))
kept <- function(d, name) {
  file <- file.path("tests/reference/data", paste0("glm-", name, ".csv"))
  write.csv(d, file, row.names = FALSE, na = "")
  read.csv(file, na.strings = "", stringsAsFactors = TRUE)
}
keep <- function(tables, name) write_tables(tables, file.path("tests/reference/tables", paste0("glm-", name)))

# MASS (GPL-2 or 3), nlme (GPL >= 2), survey (GPL-2 or 3) and mlbench (GPL-2).
whiteside <- kept(MASS::whiteside, "whiteside")
mammals <- kept(cbind(name = rownames(MASS::mammals), MASS::mammals), "mammals")
birthwt <- kept(MASS::birthwt[c("low", "age", "lwt", "race", "smoke", "bwt")], "birthwt")
students <- MASS::survey[c("Height", "Sex", "Wr.Hnd", "Pulse", "Exer", "M.I")]
students$Exer[seq(3, 237, 6)] <- NA # so that a column of three categories is incomplete too
students <- kept(students, "students")
bacteria <- kept(MASS::bacteria[c("y", "trt", "week", "ID")], "bacteria")
orthodont <- kept(as.data.frame(nlme::Orthodont), "orthodont")
pima <- kept(from("PimaIndiansDiabetes2", "mlbench"), "pima")
data(api, package = "survey")
schools <- c("api00", "sch.wide", "ell", "meals", "stype", "dnum", "pw")
clustered <- kept(apiclus1[schools], "apiclus1")
stratified <- kept(apistrat[schools], "apistrat")

linear <- function(data, ...) {
  model <- lm(tail(c(...), 1)[[1]], data)
  limits <- cbind(predict(model, head(data), interval = "confidence"), predict(model, head(data), interval = "prediction")[, -1])
  colnames(limits) <- c("predicted", "conf_low", "conf_high", "pred_low", "pred_high")
  x <- model.matrix(model)[, -1, drop = FALSE]
  beta <- coef(lm(scale(model$model[[1]]) ~ scale(x)))[-1]
  c(formulas(data, ...), list(new = labelled("id", limits), standardised = data.frame(term = colnames(x), beta),
    models = data.frame(model = seq_along(c(...)), r_squared = sapply(c(...), function(f) summary(lm(f, data))$r.squared))))
}
keep(linear(whiteside, Gas ~ Temp, Gas ~ Temp + Insul, Gas ~ Temp * Insul), "whiteside")
keep(linear(mammals, log(brain) ~ 1, log(brain) ~ log(body), log(brain) ~ poly(log(body), 3)), "mammals")
keep(linear(whiteside, Gas ~ Insul - 1, Gas ~ Insul / Temp - 1)[-5], "whiteside-slopes")

binary <- function(data, ...) {
  data <- na.omit(data[all.vars(tail(c(...), 1)[[1]])])
  model <- do.call(glm, list(tail(c(...), 1)[[1]], binomial, data, control = glm.control(1e-12)))
  link <- predict(model, head(data), se.fit = TRUE)
  limits <- plogis(link$fit + outer(link$se.fit, qnorm(c(predicted = 0.5, conf_low = 0.025, conf_high = 0.975))))
  area <- pROC::ci.auc(model$y, fitted(model), quiet = TRUE)
  alone <- glm(head(c(...), 1)[[1]], binomial, data)
  c(formulas(data, ..., family = binomial), list(new = labelled("id", limits),
    crude = labelled("term", exp(cbind(estimate = coef(alone), suppressMessages(confint(alone))))[-1, , drop = FALSE]),
    measures = fit_table(auc_low = area[1], auc = area[2], auc_high = area[3],
                         nagelkerke_r_squared = survey::psrsq(model, "Nagelkerke"))))
}
keep(binary(birthwt, low ~ factor(race), low ~ factor(race) + smoke * scale(lwt)), "birthwt")
keep(binary(pima, diabetes ~ glucose, diabetes ~ glucose + log(insulin) + age, diabetes ~ glucose + log(insulin) + age + I(age^2)), "pima")

added <- function(model, terms, test) {
  a <- add1(model, reformulate(c(".", terms)), test = test)[-1, ]
  list(added = data.frame(term = rownames(a), p_value = a[[ncol(a)]]))
}
keep(added(glm(diabetes ~ ., binomial, na.omit(pima), control = glm.control(1e-12)), c("I(age^2)", "glucose:insulin"), "Rao"), "pima-added")
keep(added(lm(bwt ~ age + lwt + factor(race), birthwt), c("I(age^2)", "lwt:factor(race)"), "F"), "birthwt-added")

keep(designed(clustered, api00 ~ ell + meals + stype, "pw", "dnum"), "apiclus1")
keep(designed(stratified, api00 ~ ell + meals + stype, "pw"), "apistrat")
keep(designed(orthodont, distance ~ age + Sex, clusters = "Subject"), "orthodont")
keep(designed(stratified, sch.wide ~ ell + meals + stype, "pw", "dnum", quasibinomial()), "apistrat-logistic")
keep(designed(bacteria, y ~ trt + week, clusters = "ID", family = quasibinomial()), "bacteria")
design <- survey::svydesign(~dnum, weights = ~pw, data = stratified)
model <- survey::svyglm(api00 ~ ell + meals + stype, design)
spread <- as.matrix(survey::svyvar(~ api00 + ell, design))
keep(list(fit = fit_table(wald = survey::regTermTest(model, ~ meals + stype, df = Inf)$chisq[1], clusters = length(unique(stratified$dnum)),
  mean = coef(survey::svymean(~api00, design))[[1]], sd = sqrt(spread[1, 1]), correlation = cov2cor(spread)[1, 2],
  r_squared = summary(lm(formula(model), stratified, weights = pw))$r.squared)), "apistrat-weighted")

keep(imputed(pima, diabetes ~ pregnant + glucose + pressure + triceps + insulin + mass + pedigree + age, binomial), "pima-imputed")
keep(imputed(students, Height ~ Sex + Wr.Hnd + Pulse + Exer + M.I), "students-imputed")

# Rubin's rules, on imputations that R made.
sets <- mice::mice(airquality[1:4], m = 5, printFlag = FALSE, seed = 1)
fits <- lapply(mice::complete(sets, "all"), function(d) lm(Ozone ~ Solar.R + Wind + Temp, d))
pooled <- mice::pool(fits)
each <- function(f) labelled("imputation", t(sapply(fits, f)))
keep(list(estimates = each(coef), std_errors = each(function(fit) sqrt(diag(vcov(fit)))),
  pooled = with(cbind(summary(pooled, conf.int = TRUE), fmi = pooled$pooled$fmi), data.frame(
    term, estimate, std_error = std.error, statistic, p_value = p.value, conf_low = `2.5 %`, conf_high = `97.5 %`, df, missing_information = fmi))), "rubin")

# The same regression by full-information maximum likelihood.
air <- with(airquality, data.frame(y = log(Ozone), sun = Solar.R / 100, Wind, Temp))
slopes <- lavaan::coef(lavaan::sem("y ~ sun + Wind + Temp", air, missing = "ml", fixed.x = FALSE))[1:3]
keep(list(slopes = data.frame(term = c("Solar.R", "Wind", "Temp"), estimate = slopes / c(100, 1, 1))), "airquality-fiml")

# The joint test of two coefficients over those five imputations, for a large sample.
two <- c("Solar.R", "Wind")
smaller <- lapply(mice::complete(sets, "all"), function(d) lm(Ozone ~ Temp, d))
d1 <- mitml::testModels(fits, smaller, method = "D1")$test
keep(list(covariances = each(function(fit) c(vcov(fit)[two, two])),
          fit = fit_table(f = d1[1], df = d1[2], df_error = d1[3], p_value = d1[4])), "rubin")

# Pupils in schools (mitml, GPL >= 2), imputed from a two-level normal model. ReadAchiev and
# MathAchiev inform the imputation, and are not in the regression.
pupils <- kept(from("studentratings", "mitml")[c("ID", "ReadAchiev", "SES", "ReadDis", "SchClimate", "CognAbility", "MathAchiev")], "pupils")
sets <- mitml::panImpute(pupils, formula = ReadAchiev + SES + ReadDis + SchClimate + CognAbility + MathAchiev ~ 1 + (1 | ID),
  n.burn = 2000, n.iter = 50, m = 200, seed = 1, silent = TRUE)
fits <- lapply(mitml::mitmlComplete(sets), function(d)
  survey::svyglm(SchClimate ~ SES + ReadDis + CognAbility, survey::svydesign(~ID, weights = ~1, data = d)))
pooled <- mitools::MIcombine(fits)
keep(list(coefficients = data.frame(term = names(coef(pooled)), estimate = coef(pooled), std_error = sqrt(diag(vcov(pooled))))), "pupils-imputed")
