# shellcheck shell=sh
set -eu
: "${ARGOCD_NAMESPACE:=argocd}" "${WAIT:=5m}"

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

# Each function takes a namespace, and an object as KIND.VERSION.GROUP/NAME. This prints nothing if that is gone.
field() {
  kubectl --namespace "$1" get "$2" --ignore-not-found --show-managed-fields --output "jsonpath=$3"
}

# An Application that still syncs would make the composite again, and one with a finalizer would delete it.
require_stopped_application() {
  tracked=$(field "$1" "$2" '{.metadata.annotations.argocd\.argoproj\.io/tracking-id}')
  [ -n "$tracked" ] || tracked=$(field "$1" "$2" '{.metadata.labels.app\.kubernetes\.io/instance}')
  [ -n "$tracked" ] || return 0
  application=${tracked%%:*}
  home=$ARGOCD_NAMESPACE
  case $application in *_*) home=${application%%_*} application=${application#*_} ;; esac
  active=$(field "$home" "applications.argoproj.io/$application" '{.spec.syncPolicy.automated}{.metadata.finalizers}')
  [ -z "$active" ] || fail "The Application $application manages $2. Take the automated sync and the finalizers off it" \
    "and off its template, and run this again."
}

pause() {
  found=$(field "$1" "$2" '{.metadata.uid}')
  [ -z "$found" ] || kubectl --namespace "$1" annotate "$2" --overwrite crossplane.io/paused=true
}

# Also takes the object's UID, and its request.
await_ours() {
  found=$(field "$1" "$2" '{.metadata.uid}')
  [ "$found" = "$3" ] || fail "$2 in $1 is gone, or is not the object that was compared. Run stackvend adopt again."
  kubectl --namespace "$1" wait "$2" --timeout "$WAIT" --for "jsonpath={.metadata.annotations.stackvend/request}=$4" ||
    fail "Argo CD has not applied stackvend's manifest of $2. Start stackvend, apply deploy/argocd, and run this again."
}

# Also takes a manager, and more members of metadata. That manager then owns these and no others.
apply_as() {
  identity=$(field "$1" "$2" 'apiVersion: {.apiVersion}{"\n"}kind: {.kind}{"\n"}metadata:{"\n"}  name: "{.metadata.name}"')
  printf '%s\n  %s\n' "$identity" "$4" | kubectl --namespace "$1" apply --server-side --field-manager "$3" --filename -
}

# Removes every field that only the composition has set, so the external name first gets another owner.
release() {
  managers=$(field "$1" "$2" '{.metadata.managedFields[?(@.operation=="Apply")].manager}')
  for manager in $managers; do
    case $manager in apiextensions.crossplane.io/composed*) ;; *) continue ;; esac
    kept=$(kubectl --namespace "$1" get "$2" --output 'go-template={{with index .metadata.annotations
      "crossplane.io/external-name"}}annotations: {crossplane.io/external-name: {{printf "%q" .}}}{{end}}')
    [ -z "$kept" ] || apply_as "$1" "$2" stackvend-adopt "$kept"
    apply_as "$1" "$2" "$manager" ""
  done
}

# Also takes the composite's UID.
drop_owner() {
  owners=$(field "$1" "$2" '{.metadata.ownerReferences[*].uid}')
  index=0
  for owner in $owners; do
    at=/metadata/ownerReferences/$index
    [ "$owner" != "$3" ] || kubectl --namespace "$1" patch "$2" --type json --patch \
      "[{\"op\": \"test\", \"path\": \"$at/uid\", \"value\": \"$3\"}, {\"op\": \"remove\", \"path\": \"$at\"}]"
    index=$((index + 1))
  done
}

# A paused composite keeps its finalizer, and one that is being deleted composes nothing.
retire() {
  kubectl --namespace "$1" delete "$2" --ignore-not-found --cascade=orphan --wait=false
  kubectl --namespace "$1" annotate "$2" crossplane.io/paused- 2>/dev/null && return
  found=$(field "$1" "$2" '{.metadata.uid}')
  [ -z "$found" ] || fail "$2 in $1 is still paused. Run this again."
}
