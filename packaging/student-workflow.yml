# Checks a workspace at each push. Copy it to .github/workflows/check.yml in the student's repository,
# and set the variable CUDA_LABS_URL, of the repository or its organisation, to the course's git URL.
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
        run: |
          git clone --depth 1 "${CUDA_LABS_URL:?set this variable to the git URL of the course}" ~/cuda-labs
          ~/cuda-labs/run doctor
      - name: Check each lab that has been started
        run: |
          status=0
          for file in [0-9][0-9]-*.cu; do
            cmp -s "$file" ~/cuda-labs/labs/"${file%.cu}/$file" && continue
            ~/cuda-labs/run check "$file" || status=$?
          done
          exit "$status"
