openapi: 3.1.0
info:
  title: Engram
  version: "1"
paths: {}
