# Checks a workspace at each push. Copy it to .github/workflows/check.yml in the student's repository,
# and set these variables, of the repository or its organisation:
#   CUDA_LABS_URL  the git URL of cuda-labs
#   RELEASE_URL    for a course of your own, that of what `grader release` made
name: check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install the course
        env:
          CUDA_LABS_URL: ${{ vars.CUDA_LABS_URL }}
          RELEASE_URL: ${{ vars.RELEASE_URL }}
        run: |
          git clone --depth 1 "${CUDA_LABS_URL:?set this variable to the git URL of cuda-labs}" ~/cuda-labs
          git clone --depth 1 "${RELEASE_URL:-$CUDA_LABS_URL}" ~/course
          CUDA_LABS_COURSE=~/course ~/cuda-labs/run doctor
      - name: Check each lab that has been started
        run: |
          [ -n "$(compgen -G '*.cu')" ] || { echo "the workspace must be the top of the repository"; exit 2; }
          status=0
          for lab in ~/course/labs/*/; do
            file=$(basename "$lab").cu
            if [ -f "$file" ] && ! cmp -s "$file" "$lab$file"; then
              CUDA_LABS_COURSE=~/course ~/cuda-labs/run check "$file" || status=$?
            fi
          done
          exit "$status"
