name: Set up CUDA with cudaenv
description: Installs a CUDA toolkit and cuDNN without sudo, and hands them to later steps.
inputs:
  cuda:
    description: The toolkit, in quotes, as in "12.4". By default, what .cuda-version pins.
    default: ""
  cudnn:
    description: The cuDNN, in quotes, as in "9".
    default: ""
  profile:
    description: minimal, default, full or runtime.
    default: ""
  components:
    description: Components to add to the profile, separated by commas or spaces.
    default: ""
  without:
    description: Components to leave out, or `static` for the large static libraries.
    default: ""
  locked:
    description: Whether to fail unless cudaenv.lock decides everything.
    default: "false"
  cache:
    description: Whether to cache cudaenv and the installed files between runs.
    default: "true"
  tarball:
    description: A released tarball or zip of cudaenv, as a path or a URL; or a release's folder, ending in /. Without one, cudaenv is taken from PATH or compiled.
    default: ""
  sha256:
    description: Its checksum, or the path or URL of SHA256SUMS. By default, the SHA256SUMS beside it.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
outputs:
  cuda-version:
    description: The toolkit's full version.
    value: ${{ steps.install.outputs.cuda-version }}
  cudnn-version:
    description: cuDNN's full version.
    value: ${{ steps.install.outputs.cudnn-version }}
  prefix:
    description: The toolkit's folder.
    value: ${{ steps.install.outputs.prefix }}
  cudnn-prefix:
    description: cuDNN's folder.
    value: ${{ steps.install.outputs.cudnn-prefix }}
runs:
  using: composite
  steps:
    - id: tool
      shell: bash
      env:
        INPUT_TARBALL: ${{ inputs.tarball }}
        INPUT_SHA256: ${{ inputs.sha256 }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" locate'
    # actions/cache saves in a post step, which loses its inputs inside another composite action.
    - id: cached-tool
      if: inputs.cache == 'true' && steps.tool.outputs.key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.tool.outputs.path }}
        key: ${{ steps.tool.outputs.key }}
    - id: root
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_CUDA: ${{ inputs.cuda }}
        INPUT_CUDNN: ${{ inputs.cudnn }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_COMPONENTS: ${{ inputs.components }}
        INPUT_WITHOUT: ${{ inputs.without }}
        INPUT_LOCKED: ${{ inputs.locked }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" prepare'
    - if: inputs.cache == 'true' && steps.tool.outputs.key != '' && steps.cached-tool.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.tool.outputs.path }}
        key: ${{ steps.tool.outputs.key }}
    - id: cached-root
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.root.outputs.path }}
        key: ${{ steps.root.outputs.key }}
    - id: install
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_CUDA: ${{ inputs.cuda }}
        INPUT_CUDNN: ${{ inputs.cudnn }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_COMPONENTS: ${{ inputs.components }}
        INPUT_WITHOUT: ${{ inputs.without }}
        INPUT_LOCKED: ${{ inputs.locked }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" install'
    - if: inputs.cache == 'true' && steps.cached-root.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.root.outputs.path }}
        key: ${{ steps.root.outputs.key }}
