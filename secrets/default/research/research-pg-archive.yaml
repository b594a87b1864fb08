apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1,"from":"research-s3","stated":{"endpoint":"https://s3.example.com","region":"eu-central-1"}}'
    name: research-pg-archive
    namespace: research
stringData:
    login.conf: ENC[AES256_GCM,data:BuV4xSvQTrQZ22qMMl/UE7PMOQ/d8n88YcGDZlWyUfU95oiaUD+LXq4zQQqspnaJMjS24sOnYBckA77/zP3pzC8uHt6E9v6+9XxKgfjt8SGEtQVlJEut/zRM68u3/mKoRrF0Fb3DlGHfygmxEld5yrQufHG9JwlCpD59JDLidqmIjOvqO5sLl/EBEtCdaYmvC0qHgkkkc9vxbR9pXBhFbA3E/BMOU2c8i+OsMvxiNa2ISSRKecwROVb4CZ9E0s9AuG95b4yLQXLqvoT/odV+bUvIXmnLq0H2vZulRtNbRABz+k/csxmv0SWLVdM8iuoxCwpeGZBQGYESUgqFXHpePK9/GNnfkwblzkdPrFGE9g==,iv:jOP5rTD+4ZxQ2OSKKn+qp0LlCCQAqg9oYOws6VhozS8=,tag:MJ/wUxY7Rym1/PzkKNkCMg==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBVdFV1bXV4YjFwUVUrMUQ3
            QzRWeTVDbE90K1NvcjBHVGo0bFRKb0pvMldzClB0VERtWDNjank5OHVMZy9sbU1N
            THpFb05zL3pkdHdzMCtHSDZXeEN1Z0UKLS0tIEkvbXczS1RiVVZPRnJoTWJQZ2Jq
            SE1sSFA3NWxYdFhBN0d3d1h4NmNCTFUKQH3uIWFcOqKDSMsgO6liaUtZWDMXEZq6
            d1UwmJTSelJAD5pcF0MS91SVDibNydzVADaVAc6F2rlkpt2HM6RuIw==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1j60sssscdrcjrccmt7pg3435e4xsay3pn9lq3qnxgd2ch6rkv4pq63zs48
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:39:03Z"
    mac: ENC[AES256_GCM,data:J0pm9pUItlNUwxBWGz2kFb3CgQZwl1diMFtdu/tIonDDNaE02kfDZq0XansSzqTyZ6cf1ysUT5AYDUWoKQpiKaeZ/R36AXGcQJKlsctx6NRp5wFQWEl2+JAjme09rm8XWg7AG5wojVwd8rT/+xfVg+boDeVbHvBB7T8J5Mi1iG8=,iv:N3TJUO8muzG6pwKGc2tCdgqXBtzR9rDUgiQk/fgJTY8=,tag:KwO5lafivzi/n1uIKfXEKw==,type:str]
    version: 3.13.1
