# The least that 'millrace scaler --deployment my-app' needs. Replace my-app with your Deployment's name, and apply this
# in its namespace.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: my-app-scaler
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: my-app-scaler
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [my-app]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments/scale]
    resourceNames: [my-app]
    verbs: [get, update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [my-app-scaler]
    verbs: [get, update]
  # Kubernetes cannot limit 'create' to one name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: my-app-scaler
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: my-app-scaler
subjects:
  - kind: ServiceAccount
    name: my-app-scaler
