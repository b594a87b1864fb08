apiVersion: v1
kind: Secret
metadata:
    annotations:
        gitlab-fleet.k8s.bnerd.com/sealed: '{"format":1,"from":"settled-s3","stated":{"endpoint":"https://s3.example.com","region":"eu-central-1","registryBucket":"settled-registry","checksums":false}}'
    name: settled-gitlab-registry-storage
    namespace: settled
stringData:
    config: ENC[AES256_GCM,data:AFoSwTwBuZwPTD85BUPaWPCzSn0Fgm/Uv77WNgjVZFniiukzEUv+LnK5WYPD1t4J4r1cxPgWgRUAjUYuARBfq9LMb5/BEguv+MGgF2uSlgAb9qbYsTYQtuo+Kc+VFHdEx1YFUJTAFDfbryN2xSONwySG+oq2InBz7NFuSeBeNU1M7XdQ1YelvZph7jaBsshfpPnbhocg6+rcAAH6fpZ6KbsThnMDb7ICriOs6zJRRypur+iixKaAbOU2n+FY9AtbnJmdd5rB1tth1jzXgm8R3B97WJdox8JMtz5tmMrSkliJ,iv:H3WYCo5IghgnF++tLGm8zZfQ5FHmc7JEQs6zvhrHpmw=,tag:tznKZaIRmbilFnT5qZYXuA==,type:str]
type: Opaque
sops:
    age:
        - enc: |
            -----BEGIN AGE ENCRYPTED FILE-----
            YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IFgyNTUxOSBvcmFOcnZDQUxaMzlYVmk1
            cjhzUGFjejY1cWNzMjNmWU10dUZWc3ZCM1VFCjR3OE1Ybm5FbjZOREpveWphZTFR
            NmxBcFQ3Q1lZdHhSSzBBWjF1UzhxZG8KLS0tIHNGSTQwNGo1VjJIRUxRTHl3ZjRw
            WkxJbEJDM1Z2djFYUlBsTGhzZGt6V0kKYpwHbEb8gzdYqj1K0EunhvhQ9Viabrcw
            pdWJ8K0E9Mq7BRsn+wbuQIQU+RXfRzZZec+cHZ6XNDE6BExTEwTB3g==
            -----END AGE ENCRYPTED FILE-----
          recipient: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
    encrypted_regex: ^(data|stringData)$
    lastmodified: "2026-12-30T04:28:20Z"
    mac: ENC[AES256_GCM,data:SGL0Dh2F+Bwel0MO4NSCRrK6S8fx13it0ob0KeMB+WO4vggabRn+vK5obYUxtx3RJKfRYw7nwIk+DQxYGhtU+o1UImLK5O4XfhWyilZYdUWtCiGR0XuSMpJglk9zwcR48UY4BpNpDAb4hGzvlxahzKPkzQlQEqRU+2tZ/xThb4g=,iv:cvJ/XtJxJ/015Q6OZUix395OyINGGrbaeuiQuMm3X9w=,tag:4FYg/ytBaN4Q54mf3qZPcQ==,type:str]
    version: 3.13.1
