name: skillweave
description: Fail the pull request that leaves a doc or a card untrue, or whose description cites what is not there.
branding:
  icon: check-square
  color: green

inputs:
  threshold:
    description: The share of references that must hold, from 0 to 1. Unset, the base's config decides.
  base:
    description: The revision to compare the checkout with. Unset, it follows from the event.
  sarif:
    description: A file to write SARIF to, for code scanning. A relative path starts at `working-directory`.
  working-directory:
    description: The checkout, if it is not the workspace itself.
    default: .

outputs:
  grounded:
    description: "`true` or `false`. It is `false` too when the action could not run."
    value: ${{ steps.verify.outputs.grounded || 'false' }}
  score:
    description: The lowest score that was computed, from 0 to 1. Empty when nothing was scored.
    value: ${{ steps.verify.outputs.score }}
  errors:
    description: The number of errors.
    value: ${{ steps.verify.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.verify.outputs.warnings }}
  result:
    description: The path of a file that holds the whole verdict as JSON.
    value: ${{ steps.verify.outputs.result }}

runs:
  using: composite
  steps:
    - id: binary
      name: Find skillweave
      shell: bash
      env:
        # A composite action sees these two in `env` only; in `run` they are empty.
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/find-binary"

    - id: verify
      name: Verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ steps.binary.outputs.path }}
        THRESHOLD: ${{ inputs.threshold }}
        BASE: ${{ inputs.base }}
        SARIF: ${{ inputs.sarif }}
      run: |
        "$BINARY" action ${THRESHOLD:+"--threshold=$THRESHOLD"} ${BASE:+"--base=$BASE"} ${SARIF:+"--sarif=$SARIF"}
