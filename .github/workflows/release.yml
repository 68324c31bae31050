# Publishes the image, then tags a commit whose action.yml pulls that image by its digest.
# The commit is on no branch, so main goes on building the Dockerfile, and no tag ever has to move.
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
      contents: write # For the tag and the release.
      packages: write # For the image.
    env:
      REGISTRY: ghcr.io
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
      - name: Build the image and try it
        run: |
          docker build --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$IMAGE:$TAG" .
          docker run --rm --volume "$PWD:/repo:ro" "$IMAGE:$TAG" check /repo/examples/shop
      - name: Publish the image
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker push "$IMAGE:$TAG"
          echo "PINNED=$(docker inspect --format '{{index .RepoDigests 0}}' "$IMAGE:$TAG")" >> "$GITHUB_ENV"
      - name: Tag an action.yml that pulls it
        run: |
          git switch --quiet --detach
          sed -i "s|^  image: Dockerfile$|  image: docker://$PINNED|" action.yml
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message "Release $TAG" action.yml
          git tag "$TAG"
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git push origin "refs/tags/$TAG"
          gh release create "$TAG" --verify-tag --generate-notes
