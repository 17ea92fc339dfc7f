# Usage: Rscript study.R FOLDER ANSWERS
# FOLDER holds the tables of "abigail export --format csv", and ANSWERS is a wide naming table with a row of languages.
paths <- commandArgs(trailingOnly = TRUE)
features <- read.csv(file.path(paths[1], "features.csv"), na.strings = "", encoding = "UTF-8")
answers <- read.csv(paths[2], row.names = 1, encoding = "UTF-8")

dutch <- answers[rownames(answers) != "language", unlist(answers["language", ]) == "Dutch"]
shares <- data.frame(clip_id = rownames(dutch), zetten = rowMeans(dutch == "zetten"), leggen = rowMeans(dutch == "leggen"))

# How is each thing left, and what did the speakers say? Clips in which a thing is first taken off or out are about that.
placed <- merge(subset(features, verb %in% c("put-down", "lean") & !grepl("take", clip_id)), shares)
placed$left <- with(placed, ifelse(round.patient.end, "round", ifelse(upright.patient.end, "upright", "flat")))
placed$clips <- 1
totals <- aggregate(cbind(clips, zetten, leggen) ~ left, placed, sum)
totals[c("zetten", "leggen")] <- round(totals[c("zetten", "leggen")] / totals$clips, 2)
print(totals, row.names = FALSE)
