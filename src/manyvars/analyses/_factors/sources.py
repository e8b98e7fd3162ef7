"""The works that these reports cite."""

from manyvars.documents import Reference

BROSSEAU_LIARD = Reference(
    "Brosseau-Liard, P. E., & Savalei, V. (2014). Adjusting incremental fit indices for "
    "nonnormality. *Multivariate Behavioral Research*, 49, 460–470."
)
BUJA = Reference(
    "Buja, A., & Eyuboglu, N. (1992). Remarks on parallel analysis. *Multivariate Behavioral "
    "Research*, 27, 509–540."
)
ENDERS = Reference(
    "Enders, C. K., & Bandalos, D. L. (2001). The relative performance of full information maximum "
    "likelihood estimation for missing data in structural equation models. *Structural Equation "
    "Modeling*, 8, 430–457."
)
HARMAN = Reference("Harman, H. H. (1967). *Modern factor analysis*. University of Chicago Press.")
HORN = Reference(
    "Horn, J. L. (1965). A rationale and test for the number of factors in factor analysis. "
    "*Psychometrika*, 30, 179–185."
)
HOTELLING = Reference(
    "Hotelling, H. (1933). Analysis of a complex of statistical variables into principal "
    "components. *Journal of Educational Psychology*, 24, 417–441."
)
HU = Reference(
    "Hu, L., & Bentler, P. M. (1999). Cutoff criteria for fit indexes in covariance structure "
    "analysis: Conventional criteria versus new alternatives. *Structural Equation Modeling*, 6, "
    "1–55."
)
JORESKOG = Reference(
    "Jöreskog, K. G. (1969). A general approach to confirmatory maximum likelihood factor "
    "analysis. *Psychometrika*, 34, 183–202."
)
LAWLEY = Reference(
    "Lawley, D. N., & Maxwell, A. E. (1971). *Factor analysis as a statistical method* (2nd ed.). "
    "Butterworths."
)
TUCKER = Reference(
    "Tucker, L. R., & Lewis, C. (1973). A reliability coefficient for maximum likelihood factor "
    "analysis. *Psychometrika*, 38, 1–10."
)
YUAN = Reference(
    "Yuan, K.-H., & Bentler, P. M. (2000). Three likelihood-based methods for mean and covariance "
    "structure analysis with nonnormal missing data. *Sociological Methodology*, 30, 165–200."
)
ZHANG = Reference(
    "Zhang, X., & Savalei, V. (2023). New computations for RMSEA and CFI following FIML and TS "
    "estimation with missing data. *Psychological Methods*, 28, 263–283."
)
