# Sealed by gitlab-fleet as version K07rstmmin9YUnlaq7rfMJRua5y2GtbV0bw3KJuc5+0=
apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1}'
    name: settled-s3
    namespace: settled
stringData:
    accessKey: ENC[AES256_GCM,data:GlGFPlsyiw==,iv:zWu61kEjtW6t+j02ofH+Oo0IVV5xRjEo/6RrjN7cYaI=,tag:Daw9dUOgH9EJY9in6OfbFA==,type:str]
    secretKey: ENC[AES256_GCM,data:DgBFo5WgBMowio4=,iv:Cg9FpuATTmZWe5mP9F+k2RAjw3sImHAabv1mVjWj5YA=,tag:91rDTh/4uT69kqm2Gn+DHQ==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSB0MkNKNlJpMGRXM2g4czlh
            NnpiaGpMWUY2MXlLdFRNSHQyeWwvcjBYN3hZCmVlVXgrUVNFZm1kaVB1MkVOVEIx
            a201U1JWNDluRFZWQTdldGlCN0Z4aDQKLS0tIHE4MDFsOG9zS2VOTmhEZ0xMQTVX
            NHRHcVNzL1FXaEtMbXdvV2R1MWl0NXMKWQj9Wp3P3+DYFQmi7XUAwWJ7QAmJ3PCg
            SX3HeVJFf9KEszAqGAy3HTJ5SSn5WF41e7olEoB5yCheqN1YrQjPiA==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:20Z"
    mac: ENC[AES256_GCM,data:TJ2M9FsNMy14TVykekyIVzs27R802o8emgQwNoZlncqYhqXnUScxHh6fd9byL8wqde5v1W6ZV18IecOhAv0VxkeZjyiwmyCN1KRJfmHEOdh+8w3EZEQ+RHDh2XSVJvuNSBnUCFG+ynxyOkIdkrbcPRX6dMMsPi5+zOgDkK2lA70=,iv:K07rstmmin9YUnlaq7rfMJRua5y2GtbV0bw3KJuc5+0=,tag:X/seX7gh0aUgITGEMOblIw==,type:str]
    version: 3.13.1
