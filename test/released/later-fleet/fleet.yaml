clusters:
  default:
    sync: flux
