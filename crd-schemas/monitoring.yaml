# Only the fields that we emit. `npm run import` turns this into imports/.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: podmonitors.monitoring.coreos.com
spec:
  group: monitoring.coreos.com
  names:
    kind: PodMonitor
    plural: podmonitors
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [selector, podMetricsEndpoints]
              properties:
                selector:
                  type: object
                  required: [matchLabels]
                  properties:
                    matchLabels: { type: object, additionalProperties: { type: string } }
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        required: [key, operator, values]
                        properties:
                          key: { type: string }
                          operator: { type: string }
                          values: { type: array, items: { type: string } }
                podMetricsEndpoints:
                  type: array
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: { type: string }
                      path: { type: string }
                      scheme: { type: string }
                      tlsConfig:
                        type: object
                        required: [ca]
                        properties:
                          ca:
                            type: object
                            required: [secret]
                            properties:
                              secret:
                                type: object
                                required: [name, key]
                                properties:
                                  name: { type: string }
                                  key: { type: string }
                      relabelings:
                        type: array
                        items:
                          type: object
                          required: [action, sourceLabels, targetLabel, replacement]
                          properties:
                            action: { type: string }
                            sourceLabels: { type: array, items: { type: string } }
                            targetLabel: { type: string }
                            replacement: { type: string }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicemonitors.monitoring.coreos.com
spec:
  group: monitoring.coreos.com
  names:
    kind: ServiceMonitor
    plural: servicemonitors
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [selector, endpoints]
              properties:
                selector:
                  type: object
                  required: [matchLabels]
                  properties:
                    matchLabels: { type: object, additionalProperties: { type: string } }
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        required: [key, operator, values]
                        properties:
                          key: { type: string }
                          operator: { type: string }
                          values: { type: array, items: { type: string } }
                endpoints:
                  type: array
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: { type: string }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: prometheusrules.monitoring.coreos.com
spec:
  group: monitoring.coreos.com
  names:
    kind: PrometheusRule
    plural: prometheusrules
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [groups]
              properties:
                groups:
                  type: array
                  items:
                    type: object
                    required: [name, rules]
                    properties:
                      name: { type: string }
                      rules:
                        type: array
                        items:
                          type: object
                          required: [alert, expr, for, labels, annotations]
                          properties:
                            alert: { type: string }
                            expr: { type: string }
                            for: { type: string }
                            labels: { type: object, additionalProperties: { type: string } }
                            annotations: { type: object, additionalProperties: { type: string } }
