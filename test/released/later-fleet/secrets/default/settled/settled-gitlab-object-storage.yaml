apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1,"from":"settled-s3","stated":{"endpoint":"https://s3.example.com","region":"eu-central-1"}}'
    name: settled-gitlab-object-storage
    namespace: settled
stringData:
    connection: ENC[AES256_GCM,data:p23gAtg2El5W574mJb1OCZns/BO03ynh0iZAOj9P8AX2aZJM2fBdROrgECRXxMvKrwmhG7yOlk0Pl3cnhXkb9w1XnlbmLcZdHviwM/p7HHIHgTvdECXs5QSlRaBdMlHC+OBitLS2zFj/j1mVOAWeENk4yh+9pmgryB2E6yuaz1727BSfSf9ni6206ycHhWt8bRhTTGyFWn+t4VQ=,iv:NnksZtButxGSzx8PP84aczlhFQvUtELrWgKErpTEigI=,tag:iHNChRYGazCW17e8KlWe1Q==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSB1V2Q1ejhUOUNkMHdkclda
            WCtaQkFxN2tzOHlKOFJ0LzJGNjdyUk5ucURjCm0waHhTc1lhVXZYLzU3eDJIQkFL
            QlhKODI3UzdvbFpISlhpbWxVTWhQOVkKLS0tIEdONGJiSGNkQ0EzaEFJbGFLbkF2
            cU94amJ2ckJxQ01IdVFWbGpiQmFiY2MK2yKmQSosopRWEppl7gsiyJBHaW2oPeXB
            iygibr5RLxrCCjJ5bwRY2WkQdP90NqNel5Tc4zwK62cOzDFoIeIwAw==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:20Z"
    mac: ENC[AES256_GCM,data:6dvrimNMDD4/3r0Pqu43BBwTHGs5ochgzBQwXJ6v0sEaVygveXIDZ9c/sT2u622qMfTRWGmj7w+Dr+JFtXwR5Zjde07ljWQ0MZGol4fGmiO3qtclXo+JcarL+1WxSVi6J9piZ9fkgIVbEL5EeyHMPUuN8U4upZT4y3UQ6IWvils=,iv:B3AiPBsXW63RHVIqG2W6iKAtcdY3AyMus/glOYz54K8=,tag:Ys8WfeSrk3R7AIKvvDbzfw==,type:str]
    version: 3.13.1
