# A cluster on Flux 2.2, which needs no migration.
fluxAPI: v2beta2
addons:
  volume-migration: null
