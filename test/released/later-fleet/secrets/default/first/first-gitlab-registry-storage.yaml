apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1,"from":"first-s3","stated":{"endpoint":"https://s3.example.com","region":"eu-central-1","registryBucket":"first-registry"}}'
    name: first-gitlab-registry-storage
    namespace: first
stringData:
    config: ENC[AES256_GCM,data:i8ZCulrXfWk2gMVHjdQ3G1k/7iknJ6rdZ/AJDpEAd1O4JnJMI9ScxbL5agXOuwnzEjw14TF78qZjOb8ilV3LxCm6wVAbzSAPn4a1iysyrg22ultv3SGGBeBfUVIoQR290WfhS9pipEbkBfRd4+tMCglsOQYkruNIj6LxG+qol8Fk6fGamXBSqMpFEwA+IM5KMpUMuhVTx8RVumw1uTHg2D8qED9PIx9hPWRst9N+IZlyXHtRk3demTGmDb+ftJrR/wffIPs=,iv:0lZi2T9hpTM+jfm+93Vzk+NElNVGdCoKBIHKbWuVVbo=,tag:n7c0nDAbcajAsDwaaWv6sg==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSB5M3ZtRUI2dG5CNGNxNm1k
            cVc5VWdxdDFjU3pVSUsyMWRtQmh2ZXdJSDBjCmJVdVlaanlmM1dEbUs5OSsxL05p
            OG5OZ2pkaUlIampic1UrN3paY3hlUjgKLS0tIHpnaFRTM09BSENxdzgzZ0l5MVov
            b3ZjcUdpOTJybWR6SDBKc29hQlA1S0kK9bzc/tHvKBwq2AUwLzY3kvHf7Ik4tnIw
            9y/3jne+23I5I8pXONkuF08zIJyMsqpndWsEpKZ/BOZ1VSdVd3nhFg==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:18Z"
    mac: ENC[AES256_GCM,data:iGtN8mIgmIzEdELe1GMtL/Y0eA/u+yji+pJgrIHxu6eqe5BjvkFXg2oDnH2PAxnJ3jgwxfWsIeSRwTQGvQF2mo/3LEqCrecjuVWy8VuThvxclvlBq81QL9wWdpKZsqT0SAyzASrnXdJQvVr7/mcrOFGPeEJbFC/Te9dEIe8k2LY=,iv:22iu8Itgs+Bp0QQmSKYoLr6rVxCAw/z9P8QcfpXBLwI=,tag:3gOzxZ+MFdc3QZU6ymu/vA==,type:str]
    version: 3.13.1
