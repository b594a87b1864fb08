apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1}'
    name: first-redis-auth
    namespace: first
stringData:
    password: ENC[AES256_GCM,data:S82qWi8qm2Th3kBuu91akDDaJUFntV2P8xn1Y4r0vQN/1x6zsQlDdXmebPFmKirAUKbYmRY4yZEnHmpluAT1+Q==,iv:gsXgZEG0RZWShfOkbdTyQz8E57HbIhQHWbf5E0l17m8=,tag:NOZLY6HvWmiqSq+TOAMhfg==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBmUWs3MERpQ01ZNG55MzYr
            aWlOTGRwSVFBVFFMZW93eU5JUHJOUjVwcVZzCm90ZW9paFFVRndJWXBEeUxvQTlM
            MmhqcnhCWjZLcHloNCt0V0ZBMnh2K00KLS0tIHg3b0QrRTJZTUg1ai80VUJyWmR4
            OVJINHpqWHVQRkNQRVdEdkhJQVZZdWsKcrEAER5SIehowDB2jwzZ2V0wFLw+u/ex
            1SOzh+DHjMnC5V6rMLYXuzgW8lkH868BlxT+V1X9St8GRSLS3wmiLQ==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:18Z"
    mac: ENC[AES256_GCM,data:qQ0i8aQIiRxC9C+7GkmQj3l+LkcQ7aDbfOZ4BOgsD/FJ3RDtIQJ5g1dlAbScaJTj4DhusYrSxrI5aeV8IAuC/uCHXIx562yvoGTwG3ia06dKQsetzMF+0N/fuSblAJbaXWwrqig1XmOY8xOQp37piXrvPXQX3cERY6U5nLUsYzg=,iv:KwJ6O5IYL22MM8jRLEk10dCnC5mVKCOl30GO8vX2uww=,tag:q+rFc7u2izvcIfLFSZ+1pA==,type:str]
    version: 3.13.1
