# Sealed by gitlab-fleet as version be6E5QGTxg6P/CW3Zi+WAil0x7qQsoEK59ZxilX6QUs=
apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1}'
    name: first-s3
    namespace: first
stringData:
    accessKey: ENC[AES256_GCM,data:2FDSaLEFrg==,iv:xi+NdEluPOqanmTWfDfywYHNRVx5AoNetw8uMZllKC0=,tag:zmgIOuDo0q+tlyiJ7+Ljww==,type:str]
    secretKey: ENC[AES256_GCM,data:DadeEuRq2B7grZg=,iv:6Bb6HiGWAxnHY4zHJw3wDzs/PCKPnlCueQXiI0K3N1I=,tag:MJwwakxd8jLL+fbp4UnZuA==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBNL0RPQVR5b0E1cEJMWjg2
            Q0hHRmJ3bVlTNmRhOEdrbE53bUlGZFlOaVRJCmZTL2NnamFGN1RFcnRrM2VQaVJT
            dGxSOEFMcVdYZzJJUm5YZzVtMTU3N0kKLS0tIGNhdTJuLzgvc2lqR2dOQjhSbjZZ
            c3R3a05RUVhZb0FRQjhkNm9oaUN1ejAK9m+axc9Lm/ybM+nD4Inm2NujYx2foNcI
            I9hFOW4dQ8KKE67sBkelrVTWS7AlagocsvX4gkBUD0zgHnpAY7srqA==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:17Z"
    mac: ENC[AES256_GCM,data:O2WcZ7p55m83+ZGcveAsjwhSyvnCIOhQ0RlGTFNlPPEtFNrPGPa7CE1Sn3lXYNBk1DrcXumi9wtmc4SkyYPzPOCP1/EqRap+aFuDaK2b/wVMqZUX7HFY2LUyJf+uR+cgC7FHaa1iV18X/KnTAT4qlFdefrnt/8QxOIw+Gi1Wqh0=,iv:be6E5QGTxg6P/CW3Zi+WAil0x7qQsoEK59ZxilX6QUs=,tag:gr6jdvTnilRffPn2ieGJ7g==,type:str]
    version: 3.13.1
