#!/bin/bash
# Trains three teachers, and then a rounded pupil from each, side by side on one GPU.
# In models/train: tagger/recipe.sh MINILM TO [SECONDS A STAGE]. The pupils are TO/0/tagger.onnx and so on.
set -euo pipefail
minilm=$1 to=$2 seconds=${3:-200}
nudges=(0.03 0.06 0.1)
teachers=(work/tagger/teacher-{0,1,2}.pt)
mkdir -p work/tagger "$to"/{0,1,2}

train() {
    "${PYTHON:-python3}" -m tagger.train --minilm "$minilm" --seconds "$seconds" --no-figures \
        --favour goals remarks inversions favours phrasings "${@:2}" 2>&1 | sed -u "s/^/$1: /"
}

teacher() {
    train "teacher $1" --seed "$1" --nudge "${nudges[$1]}" --as-teacher "${teachers[$1]}"
}

pupil() {
    train "pupil $1" --seed "1$1" --nudge "${nudges[$1]}" --rate 1.5e-4 --models "$to/$1" \
        --teachers "${teachers[@]:$1}" "${teachers[@]:0:$1}"
}

for stage in teacher pupil; do
    running=()
    for number in 0 1 2; do
        "$stage" "$number" &
        running+=($!)
    done
    for process in "${running[@]}"; do wait "$process"; done
done
