# Publishes the image, then tags a commit whose action.yml pulls that image by its digest.
# The next commit goes back to building the Dockerfile. Both go on the default branch, since
# `pre-commit autoupdate` sees only the tags in that branch's history.
name: Release

on:
  workflow_dispatch:

permissions: {}

concurrency:
  group: release

jobs:
  release:
    name: Publish the image and tag the release
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write # For the two commits, the tag and the release.
      packages: write # For the image.
    env:
      REGISTRY: ghcr.io
      PLATFORMS: linux/amd64,linux/arm64
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Name the release
        run: |
          version=$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' kg_action/__init__.py)
          if git rev-parse --quiet --verify "refs/tags/v$version"; then
            echo "::error::v$version is already released: raise __version__ in kg_action/__init__.py"
            exit 1
          fi
          echo "TAG=v$version" >> "$GITHUB_ENV"
          echo "IMAGE=$REGISTRY/${GITHUB_REPOSITORY,,}" >> "$GITHUB_ENV"
      - name: Set up a builder for both architectures
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq qemu-user-static
          docker buildx create --use
      - name: Build the image and try it
        run: |
          for platform in ${PLATFORMS/,/ }; do
            docker buildx build --platform "$platform" --load --tag trial .
            docker run --rm --platform "$platform" --volume "$PWD:/repo:ro" trial check /repo/examples/shop
          done
      - name: Publish the image
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx build --platform "$PLATFORMS" --push --tag "$IMAGE:$TAG" --metadata-file "$RUNNER_TEMP/image.json" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          digest=$(jq --exit-status --raw-output '."containerimage.digest"' "$RUNNER_TEMP/image.json")
          echo "PINNED=$IMAGE@$digest" >> "$GITHUB_ENV"
      - name: Tag an action.yml that pulls it
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email 'github-actions[bot]@users.noreply.github.com'
          sed -i "s|^  image: Dockerfile$|  image: docker://$PINNED|" action.yml
          git commit --quiet --message "Release $TAG" action.yml
          git tag "$TAG"
          git restore --source HEAD~1 action.yml
          git commit --quiet --message "Build the image from the Dockerfile again" action.yml
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git push --atomic origin "HEAD:$GITHUB_REF" "refs/tags/$TAG"
          gh release create "$TAG" --verify-tag --generate-notes
