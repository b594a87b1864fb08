apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1}'
    name: settled-redis-auth
    namespace: settled
stringData:
    password: ENC[AES256_GCM,data:/HL9UIYfYO+gx/6+BtMDKLwcXf3bA2tnrHAdBCY7GzsuuwzARpaoEHh1Yp0QZTGozMXw3pGNn+/2rVn35txOSw==,iv:dUAFyZ8wu54RwZQs1tJI7h/c+GpzeGwWp/Unta5b5NU=,tag:jjvjwdCmEGZCa27FYOHezw==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBNRnhsMkJBSi9sUno2KzlY
            bk9FdWdTaUgxT1lWcVUxVjZMeTFyd1JWcTFVCmZ1RG9CeHcwNDFYdXovVEc5VDA2
            aXp6WE9BZFRwNTJidVdVcVgwK25hc1kKLS0tIEZWUUZEMDJ1MDBLcSs5UndnOEZJ
            SUR1dnoyN1V3UDNxU2VucmlCeUgzWVkKjtfeHVWYOFP8J7kWNlUovF/o14jBDMeh
            mpyNBkyVS/rVrjmIlTpUi3WtHzu1XvYrtjL1lRSJYiSqVQBBJDGY+A==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:20Z"
    mac: ENC[AES256_GCM,data:0WZas3l7ZZ83/ul6EExponNBoDt/qwDr4BuhBvv8Mq5QNwhbAM3ZhrzbBy6cw1Jl+1cvpw/ydddeJK5xNjcIZo5cK2lq6DlmGzWFbGMGcxV8jJABdW+Cnj1J+S7NEeBnQIAsnaQGflGlqDgPgXecBlWeJXdCFjorrAhECw1RPIg=,iv:V2iiS1+tNMb41vWrbZA0VVKWnpi/OhtApk1d3leusQk=,tag:jPk5xsg58R1YDpT8Sqfg/w==,type:str]
    version: 3.13.1
