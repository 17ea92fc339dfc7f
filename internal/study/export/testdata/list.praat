# Prints what Praat makes of a TextGrid: "tier|NAME", then "START|END|LABEL" in milliseconds.
form List a TextGrid
    sentence file
endform
grid = Read from file: file$
tiers = Get number of tiers
for tier from 1 to tiers
    title$ = Get tier name: tier
    appendInfoLine: "tier|", title$
    hasIntervals = Is interval tier: tier
    if hasIntervals
        entries = Get number of intervals: tier
    else
        entries = Get number of points: tier
    endif
    for entry from 1 to entries
        if hasIntervals
            begins = Get start time of interval: tier, entry
            ends = Get end time of interval: tier, entry
            label$ = Get label of interval: tier, entry
        else
            begins = Get time of point: tier, entry
            ends = begins
            label$ = Get label of point: tier, entry
        endif
        appendInfoLine: round(1000 * begins), "|", round(1000 * ends), "|", label$
    endfor
endfor
