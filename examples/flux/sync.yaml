apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: queue-workers, namespace: flux-system}
spec:
  interval: 5m
  url: https://git.example/platform/queue-worker-operator.git
  ref: {branch: main}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: queue-worker-operator, namespace: flux-system}
spec:
  interval: 10m
  releaseName: queue-worker-operator
  targetNamespace: queue-workers
  install: {createNamespace: true}
  chart:
    spec:
      chart: charts/queue-worker-operator
      sourceRef: {kind: GitRepository, name: queue-workers}
  values:
    aws: {region: eu-west-1}
    image: {repository: registry.example/queue-worker-operator}
    runtimeImage: {repository: registry.example/queue-worker-runtime}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop-staging, namespace: flux-system}
spec:
  interval: 10m
  # Until the chart has installed the CRD.
  retryInterval: 30s
  sourceRef: {kind: GitRepository, name: queue-workers}
  # Flux does not create the namespace staging, so declare it elsewhere.
  path: examples/kustomize/staging
  prune: true
  # Flux reads the set's conditions by itself.
  wait: true
