# Checks each pull request, and keeps one comment on it that says what merging would do.
# A daemon with --forge does that with the live cluster, on GitHub, GitLab and Gitea. Delete this file then, and require
# its status stackvend/plan. On GitHub its token needs write access to commit statuses and pull requests.
name: stackvend
on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: stackvend-${{ github.event.pull_request.number }}
  cancel-in-progress: true

env:
  STACKVEND_CONFIG: stackvend.yaml
  PUBLISHED: origin/rendered # the daemon's --output-branch

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # brings the output branch too
          persist-credentials: false

      - name: Install stackvend
        id: install
        env:
          URL: ${{ vars.STACKVEND_URL }}
          SHA256: ${{ vars.STACKVEND_SHA256 }}
        run: |
          if [[ -z $URL || -z $SHA256 ]]; then
            echo "::error::Set the repository variables STACKVEND_URL and STACKVEND_SHA256 to stackvend's single file."
            exit 1
          fi
          mkdir -p "$RUNNER_TEMP/bin"
          curl --fail --silent --show-error --location --retry 3 --output "$RUNNER_TEMP/bin/stackvend" "$URL"
          echo "$SHA256  $RUNNER_TEMP/bin/stackvend" | sha256sum --check --quiet
          chmod +x "$RUNNER_TEMP/bin/stackvend"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      - name: Check
        run: |
          if git rev-parse --verify --quiet "$PUBLISHED" > /dev/null; then
            stackvend check --against "$PUBLISHED" --format github
          else
            stackvend check --format github
          fi

      - name: Plan
        id: plan
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          plan=$RUNNER_TEMP/plan.md
          status=0
          echo '<!-- stackvend plan -->' > "$plan"
          if git rev-parse --verify --quiet "$PUBLISHED" > /dev/null; then
            stackvend plan --against "$PUBLISHED" --format markdown >> "$plan" || status=$?
          else
            echo "There is no plan: $PUBLISHED does not exist yet, so every request is new." >> "$plan"
          fi
          # Status 1 means that a request is refused, which the plan itself says.
          if ((status > 1)); then
            echo "The plan could not be made. See the log of the workflow." >> "$plan"
          fi
          cat "$plan" >> "$GITHUB_STEP_SUMMARY"
          ((status <= 1))

      - name: Comment
        # A fork's token cannot comment. Its plan is in the summary of the run.
        if: ${{ !cancelled() && steps.plan.outcome != 'skipped' && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- stackvend plan -->"))) | .id'
          id=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | tail -n 1)
          if [[ -n $id ]]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$RUNNER_TEMP/plan.md"
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/plan.md"
          fi
