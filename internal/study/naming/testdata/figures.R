# Prints, as lines of a name and numbers, what R makes of a wide naming table with a row of languages.
answers <- read.csv(commandArgs(trailingOnly = TRUE)[1], row.names = 1)
languages <- unlist(answers["language", ])
answers <- answers[sort(setdiff(rownames(answers), "language"), method = "radix"), ]
say <- function(name, values) cat(name, sprintf("%.12f", values), "\n")
count <- function(words) unclass(table(factor(rownames(answers))[row(words)], as.matrix(words)))[rownames(answers), ]

counts <- cbind(count(answers[languages == "Dutch"]), count(answers[languages == "English"]))
fit <- MASS::corresp(counts, nf = 3)
say("inertia", fit$cor^2)
for (k in 1:3) say(paste0("axis", k), fit$rscore[, k] * fit$cor[k])

dutch <- count(answers[languages == "Dutch"])
speakers <- sum(languages == "Dutch")
observed <- mean((rowSums(dutch^2) - speakers) / (speakers * (speakers - 1)))
chance <- sum(prop.table(colSums(dutch))^2)
coincidences <- (crossprod(dutch) - diag(colSums(dutch))) / (speakers - 1)
n <- sum(coincidences)
alpha <- 1 - (n - 1) * (n - sum(diag(coincidences))) / (n^2 - sum(rowSums(coincidences)^2))
say("agreement", c(observed, (observed - chance) / (1 - chance), alpha))

used <- as.numeric(answers[languages == "Dutch"] == "zetten")
squares <- anova(lm(used ~ factor(rep(rownames(answers), speakers))))[["Mean Sq"]]
say("fit", c(cor(dutch[, "zetten"], grepl("put-on", rownames(answers))), sqrt(1 - squares[2] / squares[1])))
