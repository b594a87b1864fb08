# yaml-language-server: $schema=schemas/fleet.json
clusters:
  # Synced by Flux, and has its operators already. An instance that names no cluster goes here.
  default:
    sync: flux
    defaults: &defaults
      backup:
        # Backups carry GitLab's keys, encrypted to this. Nobody has its private key, so use your own: `init` makes one.
        recipient: |
          -----BEGIN CERTIFICATE-----
          MIIBeTCCAR+gAwIBAgIUJOO1cacWr3sSkNpjcepORdPjH/MwCgYIKoZIzj0EAwIw
          ETEPMA0GA1UEAwwGc2FtcGxlMCAXDTI2MTIzMDA0MzczM1oYDzIxMjYxMjA2MDQz
          NzMzWjARMQ8wDQYDVQQDDAZzYW1wbGUwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNC
          AAQqxWMgqsB5voVIZP+hkJsrc4Mwc0sgYBZ7Uc0OJAvzVVSb7l6VGJ65c9CZsEOd
          1BUnF4R8wEinzJNgCefJ8gd2o1MwUTAdBgNVHQ4EFgQUIAYPU7O5zlDuDeGDOEuK
          Xd1Y+LUwHwYDVR0jBBgwFoAUIAYPU7O5zlDuDeGDOEuKXd1Y+LUwDwYDVR0TAQH/
          BAUwAwEB/zAKBggqhkjOPQQDAgNIADBFAiBfVN7fyV3YmrxDWPw39OwafF96DoV8
          7RlxtqCFkbZR+gIhANWZxL/AdDK2jEymLbKEcMpklRP2O0SOB9iOiHNqEObI
          -----END CERTIFICATE-----
  # Synced by Argo CD, which also installs the operators that its instances need.
  lab:
    sync: argocd
    source: { url: https://git.example.com/platform/fleet.git, branch: main }
    operators: helm
    defaults: *defaults
