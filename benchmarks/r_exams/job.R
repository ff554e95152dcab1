# Rscript job.R JOB COUNT OUT, from this folder.
# Rnw with the ttm converter is R/exams's fastest route.
arguments <- as.list(commandArgs(trailingOnly = TRUE))
names(arguments) <- c("job", "count", "out")
options(tinytex.install_packages = FALSE)  # a missing LaTeX package is an error, not a download
library(exams)
set.seed(1)

exercise <- normalizePath("nearest.Rnw")
count <- as.integer(arguments$count)
out <- arguments$out
dir.create(out, showWarnings = FALSE)
made <- switch(
  arguments$job,
  moodle = exams2moodle(exercise, count, dir = out, converter = "ttm"),
  html = exams2html(exercise, count, dir = out, converter = "ttm"),
  pdfs = exams2pdf(exercise, count, dir = out, template = normalizePath("solved.tex")),
  stack = exams2pdf(rep(exercise, count), dir = out, template = normalizePath("unsolved.tex"))
)
