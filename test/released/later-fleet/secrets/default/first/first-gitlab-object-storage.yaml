apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1,"from":"first-s3","stated":{"endpoint":"https://s3.example.com","region":"eu-central-1"}}'
    name: first-gitlab-object-storage
    namespace: first
stringData:
    connection: ENC[AES256_GCM,data:X51SVYMYtQ3Ete0F4sdEy+MTCjdaa3M48N6quS36mvYnQRFEmzIVUKSnxXWwHd8G7P2rkYxvFI715h0Jybi2JKTgL6hD/r8m+aHnlZwgVIUhzl2K1Z4kNf2TkShlzTGddUtFlyc81mPAMeGiZEyWYgU4bBYjFqmJtnThblQURH2rOKQrU4ItdjbAKtCSx+2S8yEo1U6i2UW1vp0=,iv:s9I8+/9JrV0B+FtsQDdYRgtGJ5TTRDDW/E8T6UNuqXg=,tag:Qvuyc38FAczwknI+0vDRwg==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBuZUgwR1B1SSsrSGxleERT
            K2Fhc0QyQ0svUWRPRVArR3JwNGlBZkxtUVZnClZIZ1N0UEV0d3dNU0dqKzFBUzh3
            QS9vMnUvS291b09NYzVxNjd5UG1CeE0KLS0tIHEwbUhLMklSWllHaTNpSEtJVUZX
            dVh4aHplUUVEaXFET3Q3Ym1xNlVzWmsKmCWGKcJxn4BB0kH8oh6bak3/zpllWUWo
            /CNyLBXHBYdkVCdgB9hjI9B82/E4JDtxDohrRGUommgSEQGSmFUZsw==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:18Z"
    mac: ENC[AES256_GCM,data:85Y1uYiaVaKzjk/5um9FfrjEH7MjTANvX4jLexc13pIXP8qgxEau4+hC7VZqPBBq3r4ykP0MM0fEQBoyszKpBOn+q1DekP3IKLanCQYtqzgROHif0T3AMBY6+EbYH/iQwFem/Qyhognt8KcH+/77kiwKg/BCmI3xjfPzWa1WJRg=,iv:jAX5Z5nYbFWYhqM0VshyE7qnPcsN6iMrpPiILb9HrmM=,tag:7VphpZDYvZBz7XXf8K+hvQ==,type:str]
    version: 3.13.1
