apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1,"from":"settled-s3","stated":{"endpoint":"https://s3.example.com","region":"eu-central-1"}}'
    name: settled-gitlab-s3cmd
    namespace: settled
stringData:
    config: ENC[AES256_GCM,data:8UDnqHoSUZpULHcm5q1poaOUHlYpm7Uh+I2t8V/mZU4hTh5Xri/UCO4WEVcL+nh4VNcDlvyiqU1Ogj3E5H+JrPjHs6iPPbUAZ2eU9siTGwuGnW/Fzo2hIGbpaisLEJg3ryX224dwftZiToBo1sRqNYlwFtUgJS/LYRsEXZOXJfJQjESQZNeXrqIa4Ygsp+BxWys40xEFaveNFOqEPIpyLCbqXbC7Q2KyT2Fs800iLpltz5/Zo47tTc3szXFItw==,iv:shMfpeYcIo2CJT5fioBi4Y3wyAxOxkq7iS74fVnMxP0=,tag:YwDzsjq3+HhsfXu+AL2H2g==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSB5YmFzNDVQRUZRSHc5Ykpp
            N3hLbUF0SHVTVGswSG40TFlydE1QUTI3TFVNCmhESHJHSjl0cmJDK2FyVDU5OHdG
            V2owWDk1VUtreDcyQUR1RW9DN2xDcmcKLS0tIGhnQU9ESmVDc2tJOFRpWkQ5UkxR
            bmJra1dwU3YxYWhTdzdWTWd3S2pveFEKLWb2ySowZNvNPeYGnhuZgxCv9BKkV59o
            fYleBJkiGtcYUttbS8+AqpeagmNkyBMp9jsNEwUrFmoHZZfNgXVLCA==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:20Z"
    mac: ENC[AES256_GCM,data:CgP9XjwJ01rtHqOVzDB01Spqt07V6RAc7N98FRHbkYPjo60QeGOMZ1TJ3TjcLvH0L22XFCfwakJQqsDtlaIW2nuLfnmaT1NWt1cwsOkPqskoK58VAwR53LSHlCGhWYfts1H8dHsooUvoJku8HQBWtZhM8/KZC9EitzcPLKNEBDM=,iv:6OXCjzs034rtpj+Du0i5zRMbt/nQ7iUtwKO9Gq8o8Iw=,tag:+A7ZKWnAxSs8wywECG1BdA==,type:str]
    version: 3.13.1
