apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1,"from":"first-s3","stated":{"endpoint":"https://s3.example.com","region":"eu-central-1"}}'
    name: first-gitlab-s3cmd
    namespace: first
stringData:
    config: ENC[AES256_GCM,data:o8VApCFpjEU+au//IZVRbDWonHcVNZT7b8hwZk9yjNxLv2DIYooSOuoILigY1upeQY4aUVBTp/RCrZZjF4oopEklhK+kcNuFYL1MwpOtCnI69cKn8scKiLjQ41jnz+GS38FszvCUX8WPlgYjRkGPA0Atatf9JJQJVncSLq0e3aHP+Cqs2Gj0x60RWbGNSzkJH5m2tdPlrOHccauczfdg4RdDx6tM7iNhJVuAdjeW69TblzpgC8r2DOihiKJFnA==,iv:FF917N6UQCuqDvsiBKPKVQ/hX6UumJv8MuGc5wzbTx0=,tag:u65KMOZk4mcpL4jD4G/gRg==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBEM1prVHl4VnNjK0lxbkdO
            T0Y0Z2lHMTBVRStEaHVBVnozUm15RlMwWkZFCmN3dDlkeU01RjJ6dHRXSVd1RzZU
            L0ppSk1RV2kxUjlrdjdsVE1LZlJCV28KLS0tIGExMGhGRXZqb2xmUWFtaXdLS3Q5
            US8xVllDZDFGcTZ4LzJYZ2pHcXY4SXMKwVJ1/0ZzA6DUyq8pTZ4it/uCN7t9QADw
            nNbpjOInYAMv+FSJZ7ZaMhj84yqK4DTEf4UqKqpPDrQKhEs0H0RfEw==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:18Z"
    mac: ENC[AES256_GCM,data:7LP1yYG1vBEqfUHxMcpKYpHL7oahoTWBGymVpc7diPXOUApSoXEbz/QJpcTc+c4QRdZM/auAQvP7Xhy9Qexl84COg6c9CkFzhzz6QkZH2FtoF9PThEEfGYQN2tEhRc7aW+5f1WUyzXYjxlXYxj2z7UKzKDrPfEKI/TneSjx6HYM=,iv:Q787hOns09A8/1yumnj5jxbsm5jx39ThB4Z99NR9kQs=,tag:5NVosDOxb4/PZq6jNu6LTQ==,type:str]
    version: 3.13.1
