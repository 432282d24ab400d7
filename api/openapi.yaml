openapi: 3.1.0
info:
  title: Engram
  version: "1"
  summary: Recognises noisy codes and spoken words from very few examples.
  description: |
    Engram holds two kinds of named thing. A **memory network** stores codes and gives back the one
    nearest to a noisy or partial probe. A **word recogniser** learns words from a few examples, as audio,
    timed events or a sensor's samples, and recognises them at any tempo, in clips or live.

    - A JSON route reads its body as JSON whatever the `Content-Type` says. An unknown field or
      query parameter is an error that names it.
    - Any body may have `Content-Encoding: gzip`. Limits apply to what it expands to.
    - Errors are RFC 9457 problems. A refused write changes nothing, and every write is safe to repeat.
    - A stream is NDJSON: one object with a `type` a line. `Accept: text/event-stream` gives the same
      objects as server-sent events. A stream that fails ends with an `error` line.
    - Every answer has an `X-Request-Id`, which is the request's own if it had one.
    - An operation whose security names the role `read` also takes the read key.
  license: {name: MIT, identifier: MIT}
servers:
  - url: .
security:
  - {}
  - key: []
tags:
  - {name: Networks}
  - {name: Codes}
  - {name: Recall}
  - {name: Study, description: "How well a network's codes are set apart, and codes that are."}
  - {name: Recognisers}
  - {name: Examples}
  - {name: Recognition}
  - {name: Service}

paths:
  /v1/networks:
    get:
      tags: [Networks]
      operationId: listNetworks
      summary: List the networks
      security: &read [{}, {key: [read]}]
      responses:
        "200":
          description: The networks, by name.
          content:
            application/json:
              schema:
                type: object
                required: [networks]
                properties:
                  networks: {type: array, items: {$ref: "#/components/schemas/Network"}}
        "4XX": &problem {$ref: "#/components/responses/Problem"}
        "5XX": *problem

  /v1/networks/{name}:
    parameters: &network [{$ref: "#/components/parameters/NetworkName"}]
    put:
      tags: [Networks]
      operationId: putNetwork
      summary: Make a network, or change its defaults
      description: Settings that are given are updated, and the others kept. Another length, kind or measure is a 409. The answer to a `GET` can be sent back as it is.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NetworkSettings"}
            example: {length: 64}
      responses:
        "200": {$ref: "#/components/responses/Network"}
        "201": {$ref: "#/components/responses/Network"}
        "4XX": *problem
        "5XX": *problem
    patch:
      tags: [Networks]
      operationId: patchNetwork
      summary: Change some of a network's defaults
      description: >-
        Each option that is named is set, or removed if it is `null`. The others are kept.
        `filter` and `dynamics` are each replaced whole. It never makes a network.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                defaults: {type: object, additionalProperties: true, description: "Members of `RecallOptions`, any of which may be `null`."}
      responses:
        "200": {$ref: "#/components/responses/Network"}
        "4XX": *problem
        "5XX": *problem
    get:
      tags: [Networks]
      operationId: getNetwork
      summary: Show a network
      security: *read
      responses:
        "200": {$ref: "#/components/responses/Network"}
        "4XX": *problem
        "5XX": *problem
    delete:
      tags: [Networks]
      operationId: deleteNetwork
      summary: Delete a network, with its codes and its metrics
      responses: &deleted
        "204": {description: It is gone.}
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/codes:
    parameters: *network
    post:
      tags: [Codes]
      operationId: upsertCodes
      summary: Store codes
      description: Adds or replaces codes by `id`, all or nothing. One `id` with two contents is refused. A file whose ids are row numbers is a 409 without `first_id` if it would replace other codes.
      parameters: &firstID
        - {name: first_id, in: query, description: "What is added to ids that are row numbers: an array's, or those in a table's unnamed first column. It is 0 unless it is given.", schema: {type: integer, minimum: 0}}
        - &spelling {name: spelling, in: query, description: How a table spells its patterns if no header says so., schema: {type: string, enum: [hex, bits, base64, integer, values, float32]}}
      requestBody: {$ref: "#/components/requestBodies/Codes"}
      responses: &stored
        "200":
          description: The codes are stored.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CodesStored"}
        "4XX": *problem
        "5XX": *problem
    put:
      tags: [Codes]
      operationId: replaceCodes
      summary: Replace all the codes in one step
      description: 'An empty file is refused. To empty a network, send `{"codes":[]}`.'
      parameters: *firstID
      requestBody: {$ref: "#/components/requestBodies/Codes"}
      responses: *stored
    get:
      tags: [Codes]
      operationId: listCodes
      summary: Page through the codes, or export them
      description: "In order of id. With `Accept: application/x-ndjson`, all of them, in the form that `POST` takes."
      parameters:
        - {name: cursor, in: query, description: The `next_cursor` of the page before., schema: {type: string}}
        - {name: limit, in: query, description: It is 100 unless it is given., schema: {type: integer, minimum: 1, maximum: 10000}}
        - {name: filter, in: query, description: "A `Filter` as JSON. The network's default filter does not apply.", schema: {type: string}}
        - {name: prefix, in: query, description: Only the codes whose ids start with this., schema: {type: string}}
      responses:
        "200":
          description: A page, or the export.
          content:
            application/json:
              schema:
                type: object
                required: [codes]
                properties:
                  codes: {type: array, items: {$ref: "#/components/schemas/Code"}}
                  next_cursor: {type: string, description: Absent on the last page.}
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/Code"}
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/codes/delete:
    parameters: *network
    post:
      tags: [Codes]
      operationId: deleteCodes
      summary: Delete codes
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Either `ids`, or else a `filter` that is not empty, a `prefix`, or both. The network's default filter does not apply.
              properties:
                ids: {type: array, items: {type: string}, description: Those that are not stored are passed over.}
                filter: {$ref: "#/components/schemas/Filter"}
                prefix: {type: string, description: Only the codes whose ids start with this.}
                dry_run: {type: boolean, default: false, description: "Delete nothing, and answer with the number that would be deleted."}
            examples:
              ids: {value: {ids: [owl]}}
              filter: {value: {filter: {legs: {lt: 4}}}}
      responses:
        "200":
          description: The codes are gone.
          content:
            application/json:
              schema:
                type: object
                required: [deleted]
                properties:
                  deleted: {type: integer}
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/codes/{id}:
    parameters:
      - $ref: "#/components/parameters/NetworkName"
      - {name: id, in: path, required: true, schema: {type: string}, example: cat}
    get:
      tags: [Codes]
      operationId: getCode
      summary: Fetch a code
      responses: &code
        "200":
          description: The code, as `hex` or, from an analogue network, as `values`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Code"}
        "4XX": *problem
        "5XX": *problem
    patch:
      tags: [Codes]
      operationId: patchCode
      summary: Change a code's metadata
      description: A JSON merge patch (RFC 7396), in which `null` removes a key. A body without `metadata` patches the metadata itself.
      requestBody:
        required: true
        content:
          application/merge-patch+json: &patch
            schema: {$ref: "#/components/schemas/CodePatch"}
            example: {metadata: {state: "off", note: null}}
          application/json: *patch
      responses: *code
    delete:
      tags: [Codes]
      operationId: deleteCode
      summary: Delete a code
      responses: *deleted

  /v1/networks/{name}/recall:
    parameters: *network
    post:
      tags: [Recall]
      operationId: recall
      summary: Recall the code nearest to a probe
      security: *read
      parameters: &probeFile
        - {name: options, in: query, description: "With a file of probes: the rest of the JSON body, such as `{\"top_k\":1}`.", schema: {type: string}}
        - *spelling
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RecallRequest"}
            examples:
              damaged: {value: {probe: {hex: c3a5f00f96693c00}}}
              partial: {value: {probe: {bits: "11000011101001011111000000001111????????????????????????????????"}}}
              radius: {value: {probe: {hex: c3a5f00f96693c00}, max_distance: 10, filter: {legs: [4]}}}
              hopfield: {value: {probe: {hex: c3a5f00f96693c00}, dynamics: {model: hopfield, threshold: annealed}}}
          text/csv: &probeTable {schema: {type: string, description: "Probes, in any table that an upload of codes takes."}}
          text/plain: *probeTable
          application/x-ndjson: &probeLines {schema: {type: string, description: "A `Code` a line, or only the `id` of a stored one."}}
          application/x-npy: &probeArray {schema: {type: string, format: binary, description: "Probes, in any array that an upload of codes takes."}}
      responses:
        "200":
          description: The result. No match is an outcome, not an error.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RecallResult"}
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/recall/batch:
    parameters: *network
    post:
      tags: [Recall]
      operationId: recallBatch
      summary: Recall many probes at once
      security: *read
      parameters: *probeFile
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BatchRequest"}
            example: {probes: [{hex: c3a5f00f96693c00}, {hex: 0f1e2d3c4b5a69ff}], top_k: 1}
          text/csv: *probeTable
          text/plain: *probeTable
          application/x-ndjson: *probeLines
          application/x-npy: *probeArray
      responses:
        "200":
          description: A result for each probe, in order, all from the same moment's codes.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/RecallResult"
                        - type: object
                          properties:
                            name: {type: string, description: "The id of the probe's row in a file, if it has one. An array's rows are numbered from 0."}
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/recall/trace:
    parameters: *network
    post:
      tags: [Recall]
      operationId: traceRecall
      summary: Watch a recall, iteration by iteration
      security: *read
      parameters: *probeFile
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/RecallRequest"
                - type: object
                  properties:
                    include: {type: array, items: {type: string, enum: [sum, spectrum]}, description: What each iteration line also has.}
            example: {probe: {hex: c3a5f00f96693c00}, include: [sum, spectrum]}
          text/csv: *probeTable
          text/plain: *probeTable
          application/x-ndjson: *probeLines
          application/x-npy: *probeArray
      responses:
        "200":
          description: "`iteration` lines from 0, the input, and then a `result` line."
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/IterationLine"
                  - $ref: "#/components/schemas/RecallResultLine"
                  - $ref: "#/components/schemas/ErrorLine"
            text/event-stream: &events {schema: {type: string, description: "The same objects, each as the `data` of an event."}}
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/recall/vote:
    parameters: *network
    post:
      tags: [Recall]
      operationId: vote
      summary: Have many probes vote for groups of codes
      description: >-
        A probe votes once for each group that has a code which it could match. Without `group_by`, each code is a group.
        Groups are ranked by `distinct`. `top_k` limits the groups, and `dynamics` is refused.
      security: *read
      parameters: *probeFile
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BatchRequest"}
            example: {probes: [{hex: c3a5f00f96693c00}, {hex: c3a5f00f96693cc1}], group_by: legs}
          text/csv: *probeTable
          text/plain: *probeTable
          application/x-ndjson: *probeLines
          application/x-npy: *probeArray
      responses:
        "200":
          description: The groups that have a vote, most votes first.
          content:
            application/json:
              schema:
                type: object
                required: [groups]
                properties:
                  groups: {type: array, items: {$ref: "#/components/schemas/Group"}}
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/pairs:
    parameters: *network
    post:
      tags: [Recall]
      operationId: findPairs
      summary: Find every near pair or cluster of codes
      description: It needs a bound. What the request leaves out comes from the network's `defaults`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                max_distance: {type: integer, minimum: 0}
                min_correlation: {type: number, format: double, minimum: -1, maximum: 1}
                min_similarity: {type: number, format: double, minimum: 0, maximum: 1}
                max_shift: {type: integer, minimum: 0}
                filter: {$ref: "#/components/schemas/Filter"}
                clusters:
                  type: boolean
                  default: false
                  description: Give clusters in place of the pairs. Every id of a cluster lies within the bound of its first id, and a code is in at most one cluster.
            example: {max_distance: 10}
      responses:
        "200":
          description: "`pair` or `cluster` lines, a `progress` line each second, and then an `end` line."
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/PairLine"
                  - $ref: "#/components/schemas/ClusterLine"
                  - $ref: "#/components/schemas/ProgressLine"
                  - $ref: "#/components/schemas/PairsEndLine"
                  - $ref: "#/components/schemas/ErrorLine"
            text/event-stream: *events
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/analysis:
    parameters: *network
    get:
      tags: [Study]
      operationId: analyseNetwork
      summary: Measure how well the codes are set apart
      security: *read
      responses:
        "200":
          description: The analysis.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Analysis"}
        "4XX": *problem
        "5XX": *problem

  /v1/networks/{name}/simulations:
    parameters: *network
    post:
      tags: [Study]
      operationId: simulate
      summary: Send the stored codes through noise, and recall them
      security: *read
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - type: object
                  properties:
                    noise: {type: string, enum: [flip, erase, gaussian], default: flip}
                    levels:
                      type: array
                      maxItems: 100
                      items: {type: number, format: double, minimum: 0}
                      description: Each position's chance of being flipped or erased, or the noise's deviation over the code's RMS. The default suits the noise.
                    trials: {type: integer, minimum: 1, maximum: 100000, default: 100, description: At each level.}
                    seed: {type: integer, default: 0}
                - $ref: "#/components/schemas/RecallOptions"
            example: {noise: flip, levels: [0.1, 0.2, 0.3], trials: 200, seed: 1}
      responses:
        "200":
          description: A `level` line for each level, and then an `end` line.
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/LevelLine"
                  - {type: object, required: [type], properties: {type: {type: string, enum: [end]}}}
                  - $ref: "#/components/schemas/ErrorLine"
            text/event-stream: *events
        "4XX": *problem
        "5XX": *problem

  /v1/codebooks:
    post:
      tags: [Study]
      operationId: makeCodebook
      summary: Make mutually orthogonal codes
      description: For a length that no construction reaches, the error names the nearest that work.
      security: *read
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [length, count]
              properties:
                length: {type: integer, minimum: 1, maximum: 65536}
                count: {type: integer, minimum: 1, description: At most `length`.}
            example: {length: 252, count: 64}
      responses:
        "200":
          description: The codes, ready to post to a network.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CodeList"}
        "4XX": *problem
        "5XX": *problem

  /v1/recognisers:
    get:
      tags: [Recognisers]
      operationId: listRecognisers
      summary: List the recognisers
      security: *read
      responses:
        "200":
          description: The recognisers, by name.
          content:
            application/json:
              schema:
                type: object
                required: [recognisers]
                properties:
                  recognisers: {type: array, items: {$ref: "#/components/schemas/Recogniser"}}
        "4XX": *problem
        "5XX": *problem

  /v1/recognisers/{name}:
    parameters: &recogniser [{$ref: "#/components/parameters/RecogniserName"}]
    put:
      tags: [Recognisers]
      operationId: putRecogniser
      summary: Make a recogniser, or change its settings
      description: |
        Settings that are given are replaced, and the others kept. Another `input`, `channels` or `rate` is a 409.
        The answer to a `GET` can be sent back. Its `name`, `words` and `counter_examples` set nothing.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RecogniserSettings"}
            examples:
              events: {value: {input: events, channels: 3}}
              audio: {value: {}}
      responses:
        "200": {$ref: "#/components/responses/Recogniser"}
        "201": {$ref: "#/components/responses/Recogniser"}
        "4XX": *problem
        "5XX": *problem
    patch:
      tags: [Recognisers]
      operationId: patchRecogniser
      summary: Change some settings of a recogniser that exists
      description: A JSON merge patch (RFC 7396). Phrases are merged by name, and `null` removes one.
      requestBody:
        content:
          application/merge-patch+json: &recogniserPatch
            schema: {$ref: "#/components/schemas/RecogniserPatch"}
            example: {threshold: 0.6}
          application/json: *recogniserPatch
      responses:
        "200": {$ref: "#/components/responses/Recogniser"}
        "4XX": *problem
        "5XX": *problem
    get:
      tags: [Recognisers]
      operationId: getRecogniser
      summary: Show a recogniser, with its words and their examples
      security: *read
      responses:
        "200": {$ref: "#/components/responses/Recogniser"}
        "4XX": *problem
        "5XX": *problem
    delete:
      tags: [Recognisers]
      operationId: deleteRecogniser
      summary: Delete a recogniser, with its examples and its metrics
      responses: *deleted

  /v1/recognisers/{name}/words/{word}:
    parameters: &word
      - $ref: "#/components/parameters/RecogniserName"
      - $ref: "#/components/parameters/Word"
    put:
      tags: [Examples]
      operationId: putWord
      summary: Set a taught word's own threshold and metadata
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WordSettings"}
            example: {threshold: 0.7, metadata: {opens: front door}}
      responses: &taughtWord
        "200":
          description: The word.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TaughtWord"}
        "4XX": *problem
        "5XX": *problem
    patch:
      tags: [Examples]
      operationId: patchWord
      summary: Change some of a taught word's settings
      description: A JSON merge patch (RFC 7396). The metadata is merged by key, and `null` removes a key.
      requestBody:
        content:
          application/merge-patch+json: &wordPatch
            schema: {$ref: "#/components/schemas/WordSettings"}
            example: {metadata: {floor: 1}}
          application/json: *wordPatch
      responses: *taughtWord
    delete:
      tags: [Examples]
      operationId: deleteWord
      summary: Delete a word and its examples
      description: A word that a phrase or `wake` uses is refused with 409.
      responses: *deleted

  /v1/recognisers/{name}/words/{word}/examples:
    parameters: *word
    post:
      tags: [Examples]
      operationId: teach
      summary: Teach examples of a word
      description: One clip, or several as a form, all or nothing. They are usable at once. A clip that holds no word is refused. For audio, the body may be `Text`.
      parameters: &raw
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Rate"
        - $ref: "#/components/parameters/Channels"
      requestBody: {$ref: "#/components/requestBodies/Clip"}
      responses: &taught
        "200": {$ref: "#/components/responses/Taught"}
        "201": {$ref: "#/components/responses/Taught"}
        "4XX": *problem
        "5XX": *problem

  /v1/recognisers/{name}/words/{word}/examples/{id}:
    parameters:
      - $ref: "#/components/parameters/RecogniserName"
      - $ref: "#/components/parameters/Word"
      - $ref: "#/components/parameters/ExampleID"
    get:
      tags: [Examples]
      operationId: getExample
      summary: Fetch an example
      responses: &clip
        "200":
          description: The audio as it was sent, or the events or the samples as JSON.
          content:
            audio/*: {}
            application/octet-stream: {}
            application/json:
              schema: {$ref: "#/components/schemas/JSONClip"}
        "4XX": *problem
        "5XX": *problem
    delete:
      tags: [Examples]
      operationId: deleteExample
      summary: Delete an example
      responses: *deleted

  /v1/recognisers/{name}/counter-examples:
    parameters: *recogniser
    post:
      tags: [Examples]
      operationId: teachCounterExamples
      summary: Teach what is not a word
      description: Background sound, or a clip that matched wrongly. It lowers false alarms.
      parameters: *raw
      requestBody: {$ref: "#/components/requestBodies/Clip"}
      responses: *taught
    delete:
      tags: [Examples]
      operationId: deleteCounterExamples
      summary: Delete all the counter-examples
      responses: *deleted

  /v1/recognisers/{name}/counter-examples/{id}:
    parameters:
      - $ref: "#/components/parameters/RecogniserName"
      - $ref: "#/components/parameters/ExampleID"
    get:
      tags: [Examples]
      operationId: getCounterExample
      summary: Fetch a counter-example
      responses: *clip
    delete:
      tags: [Examples]
      operationId: deleteCounterExample
      summary: Delete a counter-example
      responses: *deleted

  /v1/recognisers/{name}/recognise:
    parameters: *recogniser
    post:
      tags: [Recognition]
      operationId: recognise
      summary: Recognise the word in a clip
      security: *read
      parameters: &recognition
        - {name: model, in: query, schema: {type: string, enum: [coincidence, spiking], default: coincidence}}
        - $ref: "#/components/parameters/Threshold"
        - $ref: "#/components/parameters/Words"
        - {name: seed, in: query, description: Of the noise in `spiking`., schema: {type: integer, minimum: 0}}
        - {name: lateral, in: query, description: "`false` cuts the lateral connections of `spiking`.", schema: {type: boolean}}
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Rate"
        - $ref: "#/components/parameters/Channels"
      requestBody: {$ref: "#/components/requestBodies/Clip"}
      responses:
        "200":
          description: The result. No match is an outcome, not an error.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Recognition"}
        "4XX": *problem
        "5XX": *problem

  /v1/recognisers/{name}/recognise/trace:
    parameters: *recogniser
    post:
      tags: [Recognition]
      operationId: traceRecognition
      summary: Watch a recognition
      security: *read
      parameters: *recognition
      requestBody: {$ref: "#/components/requestBodies/Clip"}
      responses:
        "200":
          description: The `events` or the `samples` heard; for the best columns their `column`, `currents` and `spikes`; then a `result` line.
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/EventsLine"
                  - $ref: "#/components/schemas/SamplesLine"
                  - $ref: "#/components/schemas/ColumnLine"
                  - $ref: "#/components/schemas/CurrentsLine"
                  - $ref: "#/components/schemas/SpikesLine"
                  - $ref: "#/components/schemas/RecognitionLine"
                  - $ref: "#/components/schemas/ErrorLine"
            text/event-stream: *events
        "4XX": *problem
        "5XX": *problem

  /v1/recognisers/{name}/stream:
    parameters:
      - $ref: "#/components/parameters/RecogniserName"
      - {name: model, in: query, description: "`spiking` hears only clips.", schema: {type: string, enum: [coincidence]}}
      - name: flush_after
        in: query
        description: When the input pauses for this many seconds, what has been heard is decided. The stream stays open.
        schema: {type: number, format: double, minimum: 0.01, maximum: 30}
      - $ref: "#/components/parameters/Threshold"
      - $ref: "#/components/parameters/Words"
      - $ref: "#/components/parameters/Encoding"
      - $ref: "#/components/parameters/Rate"
      - $ref: "#/components/parameters/Channels"
    post:
      tags: [Recognition]
      operationId: stream
      summary: Spot words in live audio, events or samples
      description: Full duplex. Detections come while the body is still being sent.
      security: *read
      requestBody: &live
        required: true
        content:
          application/octet-stream:
            schema: {$ref: "#/components/schemas/Audio"}
          application/x-ndjson:
            schema: {type: string, description: "An `Event`, `Events` or `Samples` a line. A line with only a `time` moves the clock of events on."}
            example: |
              {"channel":0,"time":10}
              {"channel":1,"time":10.2}
              {"channel":2,"time":10.3}
              {"channel":0,"time":10.6}
              {"time":12}
          text/csv:
            schema: {$ref: "#/components/schemas/Table"}
      responses: &detections
        "200":
          description: A `detection` line for each utterance, a `warning` for what went unheard, and then an `end` line.
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/DetectionLine"
                  - $ref: "#/components/schemas/WarningLine"
                  - $ref: "#/components/schemas/StreamEndLine"
                  - $ref: "#/components/schemas/ErrorLine"
            text/event-stream: *events
        "4XX": *problem
        "5XX": *problem
    put:
      tags: [Recognition]
      operationId: streamByPut
      summary: The same, for `curl -T`
      security: *read
      requestBody: *live
      responses: *detections
    get:
      tags: [Recognition]
      operationId: streamBySocket
      summary: The same, over a WebSocket
      description: |
        Send audio as binary messages or events or samples as text, and then `{"type":"end"}`. Each message from
        the server is one of the lines of `POST`. A browser sends its key by offering the
        subprotocols `engram` and `engram.key.` followed by the key in unpadded base64url.
      security: *read
      responses:
        "101": {description: The socket is open.}
        "4XX": *problem
        "5XX": *problem

  /v1/features:
    post:
      tags: [Recognition]
      operationId: extractFeatures
      summary: Turn audio into events
      security: *read
      parameters:
        - name: front_end
          in: query
          description: "`peaks` is that of `coincidence`, and `bands` is Wills's 40 channels."
          schema: {type: string, enum: [peaks, bands], default: peaks}
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Rate"
        - $ref: "#/components/parameters/Channels"
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {$ref: "#/components/schemas/Audio"}
      responses:
        "200":
          description: Events, as a recogniser of events takes them.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Events"}
        "4XX": *problem
        "5XX": *problem

  /v1/backup:
    get:
      tags: [Service]
      operationId: backUp
      summary: Download everything, as of one moment
      description: "`engram restore` reads it into a new store of either kind."
      responses:
        "200":
          description: The backup.
          content:
            application/octet-stream: {}
        "4XX": *problem
        "5XX": *problem

  /healthz:
    get:
      tags: [Service]
      operationId: checkHealth
      summary: Is the process alive?
      security: []
      responses: &status
        "200":
          description: It is.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {type: string}}}
        "4XX": *problem
        "5XX": *problem

  /readyz:
    get:
      tags: [Service]
      operationId: checkReadiness
      summary: Is it ready for requests?
      description: 503 while it shuts down, or cannot keep its promises about the store.
      security: []
      responses: *status

  /metrics:
    get:
      tags: [Service]
      operationId: scrape
      summary: Scrape the Prometheus metrics
      security: *read
      responses:
        "200":
          description: The metrics.
          content:
            text/plain: {}
        "4XX": *problem
        "5XX": *problem

  /openapi.yaml:
    get:
      tags: [Service]
      operationId: describe
      summary: Fetch this description
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/yaml: {}

  /docs:
    get:
      tags: [Service]
      operationId: showReference
      summary: Read this description in a browser
      security: []
      responses: &page
        "200":
          description: The page. It needs no other host.
          content:
            text/html: {}

  /:
    get:
      tags: [Service]
      operationId: showConsole
      summary: Try everything in a browser
      security: []
      responses: *page

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: The server's `--api-key` or `--read-key`. A server that has neither asks for none.

  parameters:
    NetworkName: {name: name, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}, example: animals}
    RecogniserName: {name: name, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}, example: door}
    Word: {name: word, in: path, required: true, schema: {$ref: "#/components/schemas/Name"}, example: enter}
    ExampleID: {name: id, in: path, required: true, schema: {type: string, format: uuid}}
    Threshold:
      {name: threshold, in: query, description: Overrides the recogniser's own., schema: {type: number, format: double, minimum: 0, maximum: 1}}
    Words:
      {name: words, in: query, description: "Listen only for these, with commas between.", schema: {type: string}}
    Encoding:
      {name: encoding, in: query, description: "Says that the body is raw samples, such as `s16le` or `f32le`.", schema: {type: string}}
    Rate:
      {name: rate, in: query, description: "Of raw samples, in hertz.", schema: {type: integer}}
    Channels:
      {name: channels, in: query, description: Of interleaved raw samples. 1 unless it is given., schema: {type: integer}}

  requestBodies:
    Codes:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/CodeList"}
          example:
            codes:
              - {id: cat, hex: c3a5f00f96693cc3, output: {values: [0.5, 1]}, metadata: {legs: 4}}
              - {id: owl, hex: 0f1e2d3c4b5a6978, metadata: {legs: 2}}
        application/x-ndjson:
          schema: {type: string, description: A `Code` a line.}
          example: |
            {"id":"cat","hex":"c3a5f00f96693cc3"}
            {"id":"owl","hex":"0f1e2d3c4b5a6978"}
        text/csv: &table
          schema:
            type: string
            description: >-
              `code` or `id,code` a line, in hex, in bits or as a number a cell; or a header that names `id` and
              one of a pattern's spellings, with other columns becoming metadata.
          example: |
            id,hex,legs
            cat,c3a5f00f96693cc3,4
            owl,0f1e2d3c4b5a6978,2
        text/plain: *table
        application/x-npy:
          schema:
            type: string
            format: binary
            description: A two-dimensional numpy array, a code a row, of numbers, booleans, or bytes as `packbits` makes them; or integer hashes in one dimension.
    Clip:
      required: true
      content:
        application/octet-stream:
          schema: {$ref: "#/components/schemas/Audio"}
        multipart/form-data:
          schema:
            type: object
            properties:
              file:
                type: array
                items: {type: string, format: binary}
                description: Clips in any of the other forms. Only teaching takes more than one.
        application/json:
          schema: {$ref: "#/components/schemas/JSONClip"}
          example:
            events: [{channel: 0, time: 0}, {channel: 1, time: 0.2}, {channel: 2, time: 0.3}, {channel: 0, time: 0.6}]
        application/x-ndjson:
          schema: {type: string, description: "An `Event`, `Events` or `Samples` a line."}
        text/csv:
          schema: {$ref: "#/components/schemas/Table"}
          example: |
            channel,time
            0,0
            1,0.21
            2,0.3
            0,0.61
        application/x-npy:
          schema: {type: string, format: binary, description: "Samples as a numpy array, with a row for each moment."}

  responses:
    Problem:
      description: |
        400 bad input; 401 no key or a wrong one; 403 not for this key or this site; 404 no such thing;
        408 the body stopped arriving; 409 it contradicts what is stored; 413 too much at once;
        415 a format that is not read; 429 overloaded; 503 the store is away, or a commit's fate is
        unknown; 507 the memory budget or the disk is used up.
      headers:
        Retry-After: {description: "Seconds, with 429 and 503.", schema: {type: integer}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Network:
      description: The network. 201 if this request made it.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Network"}
    Recogniser:
      description: The recogniser. 201 if this request made it.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Recogniser"}
    Taught:
      description: The clips are taught. 201 if any was new.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Taught"}

  schemas:
    Name:
      type: string
      description: Text of 1 to 128 bytes in any script. Case matters, and the way accents are composed does not.

    Problem:
      type: object
      required: [type, title, status, detail, request_id]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: Names the field or the line and the cause.}
        request_id: {type: string}
        next_first_id: {type: integer, description: "With the 409 for a file whose row numbers are taken: the `first_id` with which to send it again."}
      examples:
        - type: about:blank
          title: Bad Request
          status: 400
          detail: "probe: bits: has 4 bits, but the network's length is 64"
          request_id: 0b9c1f6e-5d0a-4c57-9a43-7f1e2b8d6c30

    ErrorLine:
      type: object
      required: [type, status, title, detail]
      properties:
        type: {type: string, enum: [error]}
        status: {type: integer}
        title: {type: string}
        detail: {type: string}

    Pattern:
      type: object
      description: A code, a probe or an output, in exactly one spelling. Only a probe may have unknown positions.
      properties:
        bits: &bitsField
          description: 1 is +1, 0 is −1, and `?` or `null` is unknown.
          oneOf:
            - {type: string, pattern: "^[01?]+$"}
            - {type: array, items: {type: [number, boolean, "null"]}}
        hex: &hexField
          type: string
          pattern: "^(0[xX])?[0-9a-fA-F]+$"
          description: A number whose most significant of N bits is position 0. Fewer than ⌈N/4⌉ digits only after `0x`.
        base64: &base64Field {type: string, description: "Bytes as `numpy.packbits` makes them: position 0 first, padding at the end."}
        integer: &integerField
          type: [string, integer]
          description: A decimal of up to 64 bits, signed or unsigned, read as `hex` is. Send a string if your JSON rounds big numbers.
        float32: &float32Field {type: string, description: "Base64 of little-endian floats, which mean what `values` do. NaN is unknown."}
        values: &valuesField
          type: array
          items: {type: [number, "null"], format: double}
          description: >-
            `null` is unknown. To a binary network a probe's numbers are signed confidences, so 0 is
            unknown too, and a probe with 0s and no negative number is refused; a code is all ±1, or all 0 and 1.

    Probe:
      description: A `Pattern`, or the `id` of a stored code.
      oneOf:
        - $ref: "#/components/schemas/BitsProbe"
        - $ref: "#/components/schemas/HexProbe"
        - $ref: "#/components/schemas/Base64Probe"
        - $ref: "#/components/schemas/IntegerProbe"
        - $ref: "#/components/schemas/Float32Probe"
        - $ref: "#/components/schemas/ValuesProbe"
        - $ref: "#/components/schemas/StoredProbe"

    BitsProbe: {type: object, required: [bits], properties: {bits: *bitsField}}
    HexProbe: {type: object, required: [hex], properties: {hex: *hexField}}
    Base64Probe: {type: object, required: [base64], properties: {base64: *base64Field}}
    IntegerProbe: {type: object, required: [integer], properties: {integer: *integerField}}
    Float32Probe: {type: object, required: [float32], properties: {float32: *float32Field}}
    ValuesProbe: {type: object, required: [values], properties: {values: *valuesField}}
    StoredProbe:
      type: object
      description: A stored code, which is left out of its own result. It needs the full key.
      required: [id]
      properties:
        id: {type: string}

    Metadata: {type: object, additionalProperties: true}

    Filter:
      type: object
      description: >-
        Only codes whose metadata meets the condition under every key take part. A dot in a key reaches into
        nested objects. A value, or any of an array of them, equals the same value or the text that spells it.
      additionalProperties:
        oneOf:
          - &values {type: [array, string, number, boolean, "null"], items: {type: [string, number, boolean, "null"]}}
          - type: object
            description: All must hold. A bound that is or spells a number compares numbers. One that is an ISO 8601 time compares instants, and a date alone covers its whole day. Any other compares texts.
            properties:
              gt: &bound {type: [number, string]}
              gte: *bound
              lt: *bound
              lte: *bound
              not: *values
              exists: {type: boolean}

    Code:
      allOf:
        - type: object
          properties:
            id: {type: string, description: "If it is left out, a UUID of the pattern, the output and the metadata."}
            output: {$ref: "#/components/schemas/Pattern"}
            metadata: {$ref: "#/components/schemas/Metadata"}
        - $ref: "#/components/schemas/Pattern"

    CodePatch:
      type: object
      properties:
        metadata: {type: [object, "null"], additionalProperties: true}

    CodeList:
      type: object
      required: [codes]
      properties:
        codes: {type: array, items: {$ref: "#/components/schemas/Code"}}

    CodesStored:
      type: object
      required: [created, replaced, deleted]
      properties:
        created: {type: integer}
        replaced: {type: integer}
        deleted: {type: integer, description: The codes that a `PUT` left out.}
        ids: {type: array, items: {type: string}, description: In the order sent. Not for a file.}

    NetworkSettings:
      type: object
      properties:
        length: {type: integer, minimum: 1, maximum: 65536, description: A new network needs it.}
        kind: {type: string, enum: [binary, analogue], description: A new network is binary unless this is given.}
        measure:
          type: string
          enum: [correlation, tanimoto]
          description: "What codes are ranked by. It is fixed when the network is made, and is `correlation` unless it is given. `tanimoto` is for binary codes: the bits set in both over the bits set in either."
        defaults: {$ref: "#/components/schemas/RecallOptions"}
        name: {type: string, description: A request's is ignored.}
        count: {type: integer, description: How many codes it has. A request's is ignored.}

    Network:
      allOf:
        - $ref: "#/components/schemas/NetworkSettings"
        - type: object
          required: [name, length, kind, measure, count, defaults]

    RecallOptions:
      type: object
      description: What a request leaves out comes from its network's `defaults`.
      properties:
        top_k:
          type: integer
          minimum: 1
          maximum: 1000
          description: How many candidates. It is 3, or with a bound all within it, up to 1,000.
        max_false_match:
          type: number
          format: double
          minimum: 0
          maximum: 1
          description: Reject when `false_match_probability` is greater. It is 0.01, unless a bound is given and the probe is complete. A complete, exact copy always passes.
        max_distance: {type: integer, minimum: 0, description: An inclusive bound on the candidates of a binary network.}
        min_correlation: {type: number, format: double, minimum: -1, maximum: 1, description: An inclusive bound on the candidates of a network whose `measure` is `correlation`.}
        min_similarity: {type: number, format: double, minimum: 0, maximum: 1, description: An inclusive bound on the candidates of a network whose `measure` is `tanimoto`.}
        max_shift: {type: integer, minimum: 0, description: "Try each code at every cyclic shift up to this, either way. N/2 tries them all."}
        filter: {$ref: "#/components/schemas/Filter"}
        group_by: {type: string, description: "A key of the metadata, as in a filter. Codes with the same value there are one thing. An empty key lifts a default."}
        dynamics: {$ref: "#/components/schemas/Dynamics"}

    Dynamics:
      type: object
      description: The model, and how it iterates. An option that does not apply to it is an error.
      properties:
        model: {type: string, enum: [three_layer, hopfield, projection, dense], description: It is `three_layer` unless it is given.}
        threshold:
          type: string
          enum: [hard, soft, annealed, linear]
          description: "`three_layer` is annealed, `hopfield` and `projection` are hard, and `dense` is linear."
        gain: {type: number, format: double, description: "The slope of a soft or linear threshold, and an annealed one's last. The default follows the codes."}
        start_gain: {type: number, format: double, description: An annealed threshold's first slope.}
        anneal_rate: {type: number, format: double, maximum: 1, description: The share of the way to `gain` that each iteration goes.}
        self_connections: {type: boolean, description: "The diagonal is M, or with `false` 0."}
        update: {type: string, enum: [synchronous, asynchronous]}
        seed: {type: integer, description: Fixes the order of asynchronous updates.}
        gate: {type: integer, minimum: 0, description: "The channels that `three_layer` passes: 4, or with 0 all."}
        beta: {type: number, format: double, description: The sharpness of `dense`. The default follows the codes.}
        max_iterations: {type: integer, minimum: 1, maximum: 100000, description: "It is 1,000 unless it is given."}

    RecallRequest:
      allOf:
        - type: object
          required: [probe]
          properties:
            probe: {$ref: "#/components/schemas/Probe"}
        - $ref: "#/components/schemas/RecallOptions"

    BatchRequest:
      allOf:
        - type: object
          required: [probes]
          properties:
            probes: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/Probe"}}
        - $ref: "#/components/schemas/RecallOptions"

    Outcome:
      type: string
      enum: [matched, ambiguous, no_match, other_code, inverted, spurious, oscillating, max_iterations]
      description: |
        The last five cannot happen with default options.

        - `matched`: settled on the one nearest code.
        - `ambiguous`: two or more codes tie for best and pass the rule.
        - `no_match`: nothing passes; `reason` says why.
        - `other_code`: settled on a stored code that is not the nearest.
        - `inverted`, `spurious`: settled on a code's negative, or on a state that is not stored.
        - `oscillating`, `max_iterations`: entered a cycle, or ran out.

    Candidate:
      type: object
      required: [id, correlation]
      properties:
        id: {type: string}
        similarity: {type: number, format: double, description: "Tanimoto's, over the probe's known positions. Only from a network with that `measure`."}
        correlation: {type: number, format: double, description: The cosine over the probe's known positions.}
        distance: {type: integer, description: The known positions whose sign differs. Only from a binary network.}
        shift: {type: integer, description: "With `max_shift`, the s at which `numpy.roll(code, s)` fits best."}
        metadata: {$ref: "#/components/schemas/Metadata"}
        false_match_probability:
          type: number
          format: double
          description: >-
            The chance that another thing of the kind that is stored would fit some code this well.
            A `match` has it, and so has the first candidate of a `no_match` for `chance`. In a vote it counts all the distinct probes.

    RecallResult:
      type: object
      required: [outcome, iterations, candidates]
      properties:
        outcome: {$ref: "#/components/schemas/Outcome"}
        reason:
          type: string
          enum: [empty, out_of_bounds, chance]
          description: "Why the outcome is `no_match`: no code takes part, the nearest lies outside the bounds, or a stranger could have fitted as well."
        iterations: {type: integer}
        match:
          description: Present only when the outcome is `matched`, or `ambiguous` (the first of the tied).
          allOf:
            - $ref: "#/components/schemas/Candidate"
            - type: object
              required: [false_match_probability, code]
              properties:
                group:
                  type: [string, number, boolean, "null"]
                  description: With `group_by`, what the code has under that key, or `null` if nothing. Of an array, it is the first element.
                code: {$ref: "#/components/schemas/Pattern"}
                output: {$ref: "#/components/schemas/Pattern"}
        candidates:
          type: array
          items: {$ref: "#/components/schemas/Candidate"}
          description: The exact best, by the network's `measure` and then by id.
        truncated: {type: boolean, enum: [true], description: More codes lie within the bounds than are listed.}
        period: {type: integer, description: Of the cycle that `oscillating` entered.}
        settled_on: {type: string, description: The id of the code in `other_code` or `inverted`.}
        state: {$ref: "#/components/schemas/Pattern", description: "The final state, when `dynamics` is given."}

    Group:
      type: object
      required: [value, distinct, probes, codes, best]
      properties:
        value:
          type: [string, number, boolean, "null"]
          description: What the codes have under `group_by`, or `null` if nothing; without `group_by`, the code's id.
        distinct: {type: integer, description: "The votes, with identical probes counted once."}
        probes: {type: integer, description: The votes.}
        codes: {type: integer, description: The group's codes that were hit.}
        best:
          allOf:
            - $ref: "#/components/schemas/Candidate"
            - type: object
              required: [probe, false_match_probability]
              properties:
                probe: {type: integer, description: "Which probe found it, from 0."}
                probe_name: {type: string, description: "The id of that probe's row in a file, if it has one."}

    PairLine:
      type: object
      required: [type, a, b, correlation]
      properties:
        type: {type: string, enum: [pair]}
        a: {type: string, description: The lesser id.}
        b: {type: string}
        similarity: {type: number, format: double, description: Only from a network whose `measure` is `tanimoto`.}
        shift: {type: integer, description: "With a `max_shift` above 0, the s at which `numpy.roll(b, s)` fits `a` best."}
        correlation: {type: number, format: double}
        distance: {type: integer, description: Only from a binary network.}

    ClusterLine:
      type: object
      required: [type, ids]
      properties:
        type: {type: string, enum: [cluster]}
        ids: {type: array, minItems: 2, items: {type: string}}

    ProgressLine:
      type: object
      required: [type, done]
      properties:
        type: {type: string, enum: [progress]}
        done: {type: number, format: double, minimum: 0, maximum: 1}

    PairsEndLine:
      type: object
      required: [type]
      properties:
        type: {type: string, enum: [end]}
        pairs: {type: integer, format: int64}
        clusters: {type: integer}

    RecallResultLine:
      allOf:
        - &resultType {type: object, required: [type], properties: {type: {type: string, enum: [result]}}}
        - $ref: "#/components/schemas/RecallResult"

    Overlaps:
      type: array
      description: >-
        The state times each code, over N, with an analogue code at an RMS of 1. In `three_layer` they are
        those of the gated channels, starting with the strongest at 1.
      items:
        type: object
        required: [id, overlap]
        properties:
          id: {type: string}
          overlap: {type: number, format: double}

    IterationLine:
      type: object
      description: >-
        Equations are those of Selviah et al. (1989). In `three_layer`, `state` and `flips` are of
        what the last bank gives out, and the rest is of the centre net.
      required: [type, iteration, state, gain, flips, energy, io_correlation, overlaps]
      properties:
        type: {type: string, enum: [iteration]}
        iteration: {type: integer, description: Iteration 0 is the probe.}
        state: {$ref: "#/components/schemas/Pattern"}
        centre: {$ref: "#/components/schemas/Pattern", description: The centre net's own state.}
        gain: {type: [number, "null"], format: double, description: "The gain that made this state, or at iteration 0 the first. A hard threshold has none."}
        beta: {type: number, format: double}
        flips: {type: integer, description: The positions whose sign has changed.}
        energy: {type: number, format: double, description: "Equation 11, always with the codes' own matrix and a zero diagonal."}
        io_correlation: {type: number, format: double, description: "Equation 12: the mean of the state times `sum`."}
        overlaps: {$ref: "#/components/schemas/Overlaps", description: The 5 of greatest magnitude.}
        sum: {type: array, items: {type: number, format: double}, description: "Equation 8: what this line's state brings to the thresholds, over √M."}
        spectrum: {$ref: "#/components/schemas/Overlaps", description: "Equation 13: every overlap, in order of id."}

    Analysis:
      type: object
      description: A figure that needs more codes than there are, or binary ones, is `null`.
      required: [count, load, processing_gain_db, orthogonal, exact, closest_pair, min_distance, correctable_bits]
      properties:
        count: {type: integer}
        load: {type: number, format: double, description: M/N.}
        processing_gain_db: {type: [number, "null"], format: double, description: 10·log10(N/M).}
        orthogonal: {type: boolean}
        exact: {type: boolean, description: "If false, only `sampled` codes were compared with all the others, so a closer pair may exist and `correctable_bits` is no promise."}
        sampled: {type: integer}
        closest_pair: {type: [array, "null"], items: {type: string}, minItems: 2, maxItems: 2}
        min_distance: {type: [integer, "null"]}
        correctable_bits: {type: [integer, "null"], description: The most flips that leave every code nearest to itself.}
        cross_correlation:
          type: [object, "null"]
          properties:
            max: {type: number, format: double}
            mean: {type: number, format: double}
            rms: {type: number, format: double, description: Over at most 256 codes. Random codes have 1/√N.}
        skew:
          type: [object, "null"]
          description: A position's bias is 0 if it is balanced, and 1 if it never changes.
          properties:
            ones: {type: number, format: double, description: The share of all positions that are above 0.}
            mean_bias: {type: number, format: double}
            max_bias: {type: number, format: double}

    LevelLine:
      type: object
      required: [type, level, trials, recalled, outcomes, iterations]
      properties:
        type: {type: string, enum: [level]}
        level: {type: number, format: double}
        trials: {type: integer}
        recalled: {type: number, format: double, description: The share of the trials that gave back the code sent.}
        outcomes: {type: object, additionalProperties: {type: integer}, description: The trials by outcome.}
        iterations:
          type: [object, "null"]
          description: Of the trials that iterated.
          properties:
            min: {type: integer}
            median: {type: integer}
            mean: {type: number, format: double}
            max: {type: integer}

    Audio:
      type: string
      format: binary
      description: WAV, FLAC, MP3, M4A, AAC, Opus or Vorbis; or raw samples, with `encoding` and `rate`.

    Event:
      type: object
      required: [channel, time]
      properties:
        channel: {type: integer, minimum: 0}
        time: {type: number, format: double, description: "Seconds on any clock, Unix time included."}
        strength: {type: number, format: double, minimum: 0, description: It is 1 unless it is given.}

    Events:
      type: object
      required: [events]
      properties:
        channels: {type: integer}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}, description: In any order.}

    Samples:
      type: object
      required: [samples]
      properties:
        samples:
          type: array
          description: A row for each moment, with a number for each channel.
          items: {type: array, items: {type: number, format: double}}

    Text:
      type: object
      description: Only for teaching a recogniser of audio. The service at `--tts` speaks it, and the recordings are taught.
      required: [text]
      properties:
        text: {type: string, minLength: 1, maxLength: 500}

    JSONClip:
      oneOf:
        - $ref: "#/components/schemas/Events"
        - $ref: "#/components/schemas/Samples"
        - $ref: "#/components/schemas/Text"

    Table:
      type: string
      description: |
        Events have the header `channel,time`, and perhaps `strength`. Samples have a row for each
        moment, and need a header only if the recogniser's `columns` are to be chosen from it.

    RecogniserSettings:
      type: object
      properties:
        input: {type: string, enum: [audio, events, samples], description: "By default `samples` if `rate` or `columns` is given, `events` if only `channels` is, and otherwise `audio`."}
        channels: {type: integer, minimum: 1, description: "Of events or samples. By default, the number of `columns`."}
        rate: {type: number, format: double, description: Rows of samples a second. It is 50 unless it is given.}
        columns: &columns
          type: [array, "null"]
          description: The columns to take from a table of samples, one for each channel. `null` clears them.
          items: {type: string}
        resolution: {type: number, format: double, description: "Of events, in seconds. It sets how late one may come in a stream, and is 0.01 unless it is given."}
        threshold: {type: number, format: double, minimum: 0, maximum: 1, description: The least score that matches. The default needs no tuning.}
        phrases:
          type: [object, "null"]
          description: Lists of steps, by name. If there are any, a match is a whole utterance. `null` clears them.
          additionalProperties: {type: array, minItems: 1, items: {$ref: "#/components/schemas/PhraseStep"}}
        wake:
          type: [object, "null"]
          description: A stream reports nothing else unless it starts within `seconds` of the end of one of `words`. `null` clears it.
          required: [words]
          properties:
            words: {type: array, minItems: 1, items: {type: string}}
            seconds: {type: number, format: double, description: It is 5 unless it is given.}

    RecogniserPatch:
      type: object
      properties:
        columns: *columns
        threshold: {type: [number, "null"], format: double, minimum: 0, maximum: 1, description: "`null` goes back to the default."}
        phrases:
          type: [object, "null"]
          additionalProperties: {type: [array, "null"], minItems: 1, items: {$ref: "#/components/schemas/PhraseStep"}}
        wake:
          type: [object, "null"]
          properties:
            words: {type: array, minItems: 1, items: {type: string}}
            seconds: {type: number, format: double}

    PhraseStep:
      type: object
      description: Takes from `min` to `max` of its taught words, one after another.
      required: [words]
      properties:
        words: {type: array, minItems: 1, items: {type: string}}
        min: {type: integer, minimum: 0, maximum: 32, description: It is 1 unless it is given.}
        max: {type: integer, minimum: 1, maximum: 32, description: "It is 1, or `min` if that is more, unless it is given."}

    WordSettings:
      type: object
      description: A setting that is left out stays as it is, and `null` clears it.
      properties:
        threshold: {type: [number, "null"], format: double, minimum: 0, maximum: 1, description: Overrides the recogniser's.}
        metadata: {type: [object, "null"], additionalProperties: true, description: Returned with the word.}

    TaughtWord:
      type: object
      required: [word, examples]
      properties:
        word: {type: string}
        threshold: {type: number, format: double}
        metadata: {type: object, additionalProperties: true}
        examples: {type: array, items: {$ref: "#/components/schemas/Example"}}

    Recogniser:
      allOf:
        - $ref: "#/components/schemas/RecogniserSettings"
        - type: object
          required: [name, input, threshold, words, counter_examples]
          properties:
            name: {type: string}
            words: {type: array, items: {$ref: "#/components/schemas/TaughtWord"}}
            counter_examples: {type: array, items: {$ref: "#/components/schemas/Example"}}

    Example:
      type: object
      required: [id, start, end]
      properties:
        id: {type: string, format: uuid, description: A UUID of its word and its content.}
        start: {type: number, format: double, description: "Of the part kept, in seconds on the clip's clock."}
        end: {type: number, format: double}

    Taught:
      type: object
      required: [created, examples]
      properties:
        word: {type: string, description: Absent for counter-examples.}
        created: {type: integer, description: How many of the clips were new.}
        examples:
          type: array
          description: One for each clip, in the order sent.
          items:
            allOf:
              - $ref: "#/components/schemas/Example"
              - type: object
                required: [warnings]
                properties:
                  warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}}

    Warning:
      type: object
      required: [code, message]
      properties:
        code:
          type: string
          enum: [clipped, several_utterances, unlike_fellows, confusable, unmatched, holds_word, raw_format, too_long]
        message: {type: string}

    WordScore:
      type: object
      required: [word, score]
      properties:
        word: {type: string}
        score: {type: number, format: double, minimum: 0, maximum: 1}

    WordMatch:
      allOf:
        - $ref: "#/components/schemas/WordScore"
        - type: object
          required: [start, end, tempo]
          properties:
            start: {type: number, format: double, description: "Seconds from the start of the audio or the samples, or on the events' own clock."}
            end: {type: number, format: double}
            tempo: {type: number, format: double, description: Above 1 is faster than taught.}
            metadata: {type: object, additionalProperties: true, description: "The word's own, if it has any."}

    Heard:
      type: object
      description: A word, with `word` and `tempo`; or a phrase, with `phrase`, `text` and `words`.
      required: [score, start, end]
      properties:
        word: {type: string}
        phrase: {type: string}
        text: {type: string, description: "The phrase's words, with spaces between."}
        score: {type: number, format: double, minimum: 0, maximum: 1}
        start: {type: number, format: double, description: "Seconds from the start of the audio or the samples, or on the events' own clock."}
        end: {type: number, format: double}
        tempo: {type: number, format: double, description: Above 1 is faster than taught.}
        metadata: {type: object, additionalProperties: true, description: "The word's own, if it has any."}
        words: {type: array, items: {$ref: "#/components/schemas/WordMatch"}}

    Recognition:
      type: object
      required: [outcome, candidates]
      properties:
        outcome: {type: string, enum: [matched, no_match]}
        reason: {type: string, enum: [no_words, silence, counter_example, below_threshold, too_long], description: Why the outcome is `no_match`.}
        match: {$ref: "#/components/schemas/Heard", description: Present only when the outcome is `matched`.}
        candidates: {type: array, items: {$ref: "#/components/schemas/WordScore"}, description: Best first.}
        warnings: {type: array, items: {$ref: "#/components/schemas/Warning"}, description: Hints at why nothing matched.}

    RecognitionLine:
      allOf:
        - *resultType
        - $ref: "#/components/schemas/Recognition"

    EventsLine:
      allOf:
        - type: object
          required: [type, model, threshold]
          properties:
            type: {type: string, enum: [events]}
            model: {type: string, enum: [coincidence, spiking]}
            threshold: {type: number, format: double}
        - $ref: "#/components/schemas/Events"

    SamplesLine:
      allOf:
        - type: object
          required: [type, model, threshold]
          properties:
            type: {type: string, enum: [samples]}
            model: {type: string, enum: [coincidence]}
            threshold: {type: number, format: double}
        - $ref: "#/components/schemas/Signal"

    Signal:
      type: object
      description: Samples in the sensor's own units, thinned to a few hundred moments.
      required: [start, interval, values]
      properties:
        start: {type: number, format: double, description: The time of the first moment.}
        interval: {type: number, format: double, description: Seconds between moments.}
        values: {type: array, description: A list for each channel., items: {type: array, items: {type: number, format: double}}}

    ColumnLine:
      type: object
      description: The part of a model that has learnt one example.
      required: [type, column, word, example, score, meeting_time, cells]
      properties:
        type: {type: string, enum: [column]}
        column: {type: integer, description: "Its rank from 0, which its other lines repeat."}
        word: {type: string}
        example: {type: string}
        score: {type: number, format: double, description: Before words compete.}
        coincidence: {type: number, format: double, description: The share of events that coincide. Only from that model.}
        meeting_time: {type: number, format: double, description: When the currents come closest.}
        cells:
          type: array
          items:
            type: object
            required: [channel, decay_rate, onsets]
            properties:
              channel: {type: integer}
              decay_rate: {type: number, format: double, description: How far its current falls in a second.}
              onsets: {type: array, items: {type: number, format: double}, description: When its current is set to 1.}
        samples: {$ref: "#/components/schemas/Signal", description: "The example, stretched and shifted onto the samples that were heard."}
        path:
          type: array
          description: Pairs moments of the example with those of the clip. Only from `coincidence`.
          items:
            type: object
            required: [taught, heard, weight]
            properties:
              taught: {type: number, format: double, description: A time in the example.}
              heard: {type: number, format: double, description: The time in the clip at which it was heard.}
              weight: {type: number, format: double, description: "How well the two agree, from 0 up."}

    CurrentsLine:
      type: object
      required: [type, column, start, interval, values]
      properties:
        type: {type: string, enum: [currents]}
        column: {type: integer}
        start: {type: number, format: double, description: The time of the first sample.}
        interval: {type: number, format: double}
        values: {$ref: "#/components/schemas/ForEachCell"}

    SpikesLine:
      type: object
      description: The times of spikes. Only from `spiking`.
      required: [type, column, alpha, beta, gamma, gamma_potential]
      properties:
        type: {type: string, enum: [spikes]}
        column: {type: integer}
        alpha: {$ref: "#/components/schemas/ForEachCell"}
        beta: {$ref: "#/components/schemas/ForEachCell"}
        gamma: {type: array, items: {type: number, format: double}}
        gamma_potential:
          type: object
          description: On the scale of scores.
          properties:
            start: {type: number, format: double}
            interval: {type: number, format: double}
            values: {type: array, items: {type: number, format: double}}

    ForEachCell: {type: array, items: {type: array, items: {type: number, format: double}}}

    DetectionLine:
      allOf:
        - {type: object, required: [type], properties: {type: {type: string, enum: [detection]}}}
        - $ref: "#/components/schemas/Heard"

    WarningLine:
      allOf:
        - {type: object, required: [type], properties: {type: {type: string, enum: [warning]}}}
        - $ref: "#/components/schemas/Warning"

    StreamEndLine:
      type: object
      required: [type, reason, seconds, detections]
      properties:
        type: {type: string, enum: [end]}
        reason: {type: string, enum: [input_ended, shutdown], description: "After `shutdown`, connect again."}
        seconds: {type: number, format: double, description: "Of input that were heard."}
        detections: {type: integer}
