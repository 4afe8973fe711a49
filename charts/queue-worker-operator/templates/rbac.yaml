{{- $name := include "operator.name" . }}
{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "operator.serviceAccount" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "operator.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- range .Values.watchNamespaces | default (list "") }}
{{ include "operator.grant" (dict "root" $ "name" $name "namespace" .) }}
rules:
  # The patch is for the finalizer of a set whose queues are to be deleted.
  - apiGroups: [queueworkers.dev]
    resources: [queueworkersets]
    verbs: [get, list, watch, patch]
  - apiGroups: [queueworkers.dev]
    resources: [queueworkersets/status]
    verbs: [patch]
  # Needed to set blockOwnerDeletion on what a set owns.
  - apiGroups: [queueworkers.dev]
    resources: [queueworkersets/finalizers]
    verbs: [update]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, patch, delete]
  # Grants are pod annotations, and a pod with a stuck job is replaced.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, patch, delete]
  # Each set's ledger, and its settings for producers. Where owner references are enforced, as on OpenShift,
  # handing one over to a re-created set needs delete.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
{{- end }}

{{ include "operator.grant" (dict "root" . "name" (print $name "-election") "namespace" .Release.Namespace) }}
rules:
  # A create cannot be limited by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ quote $name }}]
    verbs: [get, update, patch]

{{- if not .Values.clusterId }}
{{- /* A Role in a namespace can grant the reading of that namespace itself. */}}
{{ include "operator.grant" (dict "root" . "name" (printf "%s-%s-id" .Release.Namespace $name) "namespace" (empty .Values.watchNamespaces | ternary "" "kube-system")) }}
rules:
  # Its UID is the default cluster id.
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
{{- end }}
