openapi: 3.1.0
info:
  title: stackvend
  version: "1"
  description: >-
    What a stackvend daemon has decided, and its history. Nothing but the webhook accepts a write. Times are RFC 3339,
    in UTC. Later versions may add keys, so ignore those that you do not know.
servers:
  - {url: ../.., description: "The daemon that serves this file, also under a path prefix."}
security: [{}, {bearer: []}, {basic: []}]

paths:
  /api/v1/status:
    get:
      operationId: getStatus
      summary: The latest status with every request, as `stackvend status -o json` gives it.
      parameters: [{$ref: "#/components/parameters/IfNoneMatch"}]
      responses:
        "200":
          description: The status.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/requests:
    get:
      operationId: listRequests
      summary: Requests, ordered by kind, namespace and name.
      parameters:
        - $ref: "#/components/parameters/Phase"
        - $ref: "#/components/parameters/Search"
        - $ref: "#/components/parameters/Namespace"
        - $ref: "#/components/parameters/Kind"
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: One page.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Request"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/requests/{namespace}/{kind}/{name}:
    get:
      operationId: getRequest
      summary: One request.
      parameters:
        - {name: namespace, in: path, required: true, schema: {type: string}}
        - {name: kind, in: path, required: true, schema: {type: string}, description: In any case.}
        - {name: name, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The request.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}
        "404": {$ref: "#/components/responses/Error"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/commits:
    get:
      operationId: listCommits
      summary: First-parent commits of the source branch, newest first.
      parameters:
        - name: commit
          in: query
          description: The start of its ID, or of the ID of an output commit that was made from it.
          schema: {type: string}
        - $ref: "#/components/parameters/Namespace"
        - $ref: "#/components/parameters/Kind"
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Until"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: One page.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Commit"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/drift:
    get:
      operationId: listDrift
      summary: Drift, the latest to open first. A range of time selects what was open at any moment of it.
      parameters:
        - $ref: "#/components/parameters/DriftKind"
        - $ref: "#/components/parameters/DriftState"
        - $ref: "#/components/parameters/Namespace"
        - $ref: "#/components/parameters/RequestKind"
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Until"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: One page.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Drift"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/decommissions:
    get:
      operationId: listDecommissionEvents
      summary: Stage changes and expiry extensions, newest first.
      parameters:
        - $ref: "#/components/parameters/Namespace"
        - $ref: "#/components/parameters/Kind"
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Until"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: One page.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/DecommissionEvent"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/ladders:
    get:
      operationId: listLadders
      summary: Ladders with their rungs, ordered by namespace and name.
      parameters:
        - $ref: "#/components/parameters/Namespace"
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: One page.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Ladder"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/ladders/history:
    get:
      operationId: listLadderEvents
      summary: Each change of a rung's revision or drift, newest first.
      parameters:
        - $ref: "#/components/parameters/Namespace"
        - $ref: "#/components/parameters/Name"
        - $ref: "#/components/parameters/Since"
        - $ref: "#/components/parameters/Until"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: One page.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/LadderEvent"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/pulls:
    get:
      operationId: listPulls
      summary: The open pull requests that have been planned, newest first.
      parameters:
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The whole list.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/PullRequest"}}
                  next: {type: "null"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/inventory:
    get:
      operationId: listInventory
      summary: The published stacks, by slug.
      parameters:
        - {name: label, in: query, schema: {type: string}, description: KEY=VALUE.}
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The whole list.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/InventoryItem"}}
                  next: {type: "null"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/access:
    get:
      operationId: listAccess
      summary: Who is granted what, from the history of the ledger.
      parameters:
        - {name: user, in: query, schema: {type: string}, description: "An address, group or user ID, in any case."}
        - {name: stack, in: query, schema: {type: string}, description: A slug.}
        - {name: at, in: query, schema: {type: string, format: date-time}, description: As published at this time.}
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The whole list.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content:
            application/json:
              schema:
                type: object
                required: [items, remaining, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Entitlement"}}
                  remaining:
                    type: array
                    description: What nothing grants any more, and is still in Grafana.
                    items: {$ref: "#/components/schemas/Entitlement"}
                  next: {type: "null"}
        "400": {$ref: "#/components/responses/BadParameter"}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/openapi.yaml:
    get:
      operationId: getDescription
      summary: This file.
      parameters: [{$ref: "#/components/parameters/IfNoneMatch"}]
      responses:
        "200":
          description: OpenAPI 3.1.
          headers: {ETag: {$ref: "#/components/headers/ETag"}}
          content: {application/yaml: {}}
        "304": {$ref: "#/components/responses/NotModified"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics.
      responses:
        "200": {description: Prometheus's text format., content: {text/plain: {}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Error"}

  /healthz:
    get:
      operationId: getLiveness
      summary: Whether the process serves HTTP.
      security: []
      responses:
        "200": {description: It does., content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Error"}

  /readyz:
    get:
      operationId: getReadiness
      summary: Whether a pass has finished.
      security: []
      responses:
        "200": {description: One has., content: {text/plain: {}}}
        "503": {description: The reason why not., content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Error"}

  /webhook:
    post:
      operationId: deliverWebhook
      summary: Fetch now. The route exists only with --webhook-secret-file.
      description: The Git host's own signature or token header authenticates the delivery. The body is never parsed.
      security: []
      requestBody: {content: {application/json: {}, application/x-www-form-urlencoded: {}}}
      responses:
        "202":
          description: A fetch will follow.
          content:
            application/json:
              schema: {type: object, required: [accepted], properties: {accepted: {const: true}}}
        "401": {$ref: "#/components/responses/Error"}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: The content of --api-token-file. Without that flag all may read.}
    basic: {type: http, scheme: basic, description: "Any user name, and the token as the password."}

  headers:
    ETag: {required: true, schema: {type: string}, description: Changes whenever the body does.}

  parameters:
    IfNoneMatch: {name: If-None-Match, in: header, schema: {type: string}, description: The ETag of an earlier reply.}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
    Cursor: {name: cursor, in: query, schema: {type: string}, description: The previous page's `next`.}
    Namespace: {name: namespace, in: query, schema: {type: string}, description: The request's.}
    Kind: {name: kind, in: query, schema: {type: string}, description: "The request's, in any case."}
    RequestKind: {name: requestKind, in: query, schema: {type: string}, description: In any case.}
    Name: {name: name, in: query, schema: {type: string}, description: The request's.}
    Phase: {name: phase, in: query, schema: {$ref: "#/components/schemas/Phase"}}
    Search:
      name: q
      in: query
      schema: {type: string}
      description: Words, in any case. Each must be part of the name, namespace, kind, file, reason or message.
    DriftKind: {name: kind, in: query, schema: {$ref: "#/components/schemas/DriftKind"}}
    DriftState: {name: state, in: query, schema: {type: string, enum: [open, closed]}}
    Since: {name: since, in: query, schema: {type: string, format: date-time}, description: Inclusive.}
    Until: {name: until, in: query, schema: {type: string, format: date-time}, description: Exclusive.}

  responses:
    NotModified:
      description: If-None-Match names the present ETag.
      headers: {ETag: {$ref: "#/components/headers/ETag"}}
    BadParameter:
      description: A parameter is unknown or has a bad value. The message says what is allowed.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Unauthorized:
      description: The API token is missing or wrong.
      headers: {WWW-Authenticate: {required: true, schema: {type: string}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Error:
      description: A refusal or a failure.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code: {type: string, description: Stable., examples: [BadParameter, NotFound, Unauthorized]}
            message: {type: string}

    Time: {type: string, format: date-time, pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$'}
    TimeOrNull: {type: [string, "null"], format: date-time, pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$'}
    Next: {type: [string, "null"], description: "Pass it as `cursor`, with the same filters. Null on the last page."}
    Texts: {type: array, items: {type: string}}
    Phase: {type: string, enum: [Refused, Waiting, Progressing, Ready, Degraded, Removing, Removed]}
    Stage: {type: string, enum: [None, Armed, DeletionReady, ClaimsCleared, Deleting, Deleted, Orphaning, Orphaned]}
    DriftKind: {type: string, enum: [unapplied, provider, stray, branch, ladder]}
    RungDrift: {type: string, enum: [Source, Unknown, InSync, Drifted]}

    RequestId:
      type: object
      required: [kind, namespace, name]
      properties: {kind: {type: string}, namespace: {type: string}, name: {type: string}}

    Status:
      type: object
      required: [source, output, decidedAt, health, holds, diagnostics, phases, requests]
      properties:
        source: {$ref: "#/components/schemas/Branch"}
        output: {$ref: "#/components/schemas/Branch"}
        decidedAt: {$ref: "#/components/schemas/TimeOrNull", description: When a pass last changed this status.}
        health:
          type: object
          required: [git, cluster]
          properties:
            git: {$ref: "#/components/schemas/Health"}
            cluster: {$ref: "#/components/schemas/Health"}
            forge: {$ref: "#/components/schemas/Health", description: With --forge.}
            notifications: {$ref: "#/components/schemas/Health", description: With --notify-url-file.}
        holds: {$ref: "#/components/schemas/Texts", description: What holds the whole output or all removals.}
        freeze:
          type: object
          description: Only while one lasts.
          required: [reason, usages, until, waiting]
          properties:
            reason: {type: string}
            usages: {$ref: "#/components/schemas/Texts", description: Empty means all.}
            until: {$ref: "#/components/schemas/TimeOrNull"}
            waiting: {type: integer, description: How many requests wait for its end.}
        rollout:
          type: object
          description: Only while one is under way. It counts stacks, each with its dependants.
          required: [waiting, done, batch, haltedBy]
          properties:
            waiting: {type: integer}
            done: {type: integer}
            batch: {$ref: "#/components/schemas/Texts", description: Those that have the change and have not soaked.}
            haltedBy: {$ref: "#/components/schemas/Texts", description: Those of the batch that are Degraded.}
        diagnostics:
          type: array
          items: {$ref: "#/components/schemas/Diagnostic"}
          description: Those that belong to no request.
        phases:
          type: object
          description: The number of requests in each phase that has any.
          propertyNames: {$ref: "#/components/schemas/Phase"}
          additionalProperties: {type: integer}
        requests: {type: array, items: {$ref: "#/components/schemas/Request"}}

    Branch:
      type: object
      required: [branch, commit]
      properties:
        branch: {type: [string, "null"]}
        commit: {type: [string, "null"], description: Null until there is one.}

    Health:
      type: object
      required: [state, message, since, lastOkAt]
      properties:
        state: {type: string, enum: [Ok, Failing, Unknown, NotConfigured]}
        message: {type: string}
        since: {$ref: "#/components/schemas/TimeOrNull"}
        lastOkAt: {$ref: "#/components/schemas/TimeOrNull"}

    Diagnostic:
      type: object
      required: [file, line, column, severity, code, field, message, remedy, related]
      properties:
        file: {type: string}
        line: {type: integer}
        column: {type: integer}
        severity: {type: string, enum: [error, warning]}
        code: {type: string, description: Stable.}
        field: {type: string}
        message: {type: string}
        remedy: {type: string}
        related:
          type: array
          items:
            type: object
            required: [file, line, column, note]
            properties: {file: {type: string}, line: {type: integer}, column: {type: integer}, note: {type: string}}

    Request:
      type: object
      required: [kind, namespace, name, uid, path, unit, phase, phaseSince, reason, message, milestones, status,
                 decommission, leftBehind, diagnostics, children]
      properties:
        kind: {type: string}
        namespace: {type: string}
        name: {type: string}
        uid: {type: string, description: Empty until it is first accepted.}
        path: {type: string, description: Its file in the requests repository.}
        unit: {type: string, description: Its folder under manifests/<namespace>/ on the output branch.}
        phase: {$ref: "#/components/schemas/Phase"}
        phaseSince: {$ref: "#/components/schemas/Time"}
        staleSince:
          $ref: "#/components/schemas/Time"
          description: There while the cluster cannot be read. The phase and reason are then the last ones known.
        reason: {type: string, description: A stable code.}
        message: {type: string}
        milestones:
          type: object
          description: Of the request as it is written now. One that is refused or removed has reached none.
          required: [accepted, published, applied, ready]
          properties:
            accepted: {$ref: "#/components/schemas/Milestone"}
            published: {$ref: "#/components/schemas/Milestone"}
            applied: {$ref: "#/components/schemas/Milestone"}
            ready: {$ref: "#/components/schemas/Milestone"}
        status: {$ref: "#/components/schemas/KindStatus"}
        decommission: {$ref: "#/components/schemas/Decommission"}
        leftBehind: {$ref: "#/components/schemas/Texts", description: What stays in Grafana Cloud and the secret store.}
        diagnostics: {type: array, items: {$ref: "#/components/schemas/Diagnostic"}}
        children: {type: array, items: {$ref: "#/components/schemas/Child"}}

    Milestone:
      type: object
      required: [reached, since]
      properties:
        reached: {type: [boolean, "null"], description: Null without a current view of the cluster.}
        since: {$ref: "#/components/schemas/TimeOrNull", description: Since when `reached` has had its value.}

    Child:
      type: object
      required: [logicalName, group, kind, name, path, gate, state, health, detail, differsAt, outOfSync, expiresAt]
      properties:
        logicalName: {type: string}
        group: {type: string}
        kind: {type: string}
        name: {type: string}
        path: {type: string, description: On the output branch. Empty for a child that another makes in the cluster.}
        gate: {type: string, description: Empty for a child that never waits.}
        state: {type: string, enum: [Withheld, Published, Held, Withdrawn]}
        health: {type: string, enum: [Unknown, NotApplied, Pending, Ready, Failing, Terminating]}
        detail: {type: string, description: "What it waits for, or the condition that fails."}
        differsAt: {type: [string, "null"], description: The first rendered field that the live object lacks.}
        outOfSync: {type: boolean, description: It reports Synced=False.}
        expiresAt: {$ref: "#/components/schemas/TimeOrNull", description: Of a token.}

    Decommission:
      type: object
      description: A kind that cannot be armed has only `stage` and `actions`.
      required: [stage]
      properties:
        stage: {$ref: "#/components/schemas/Stage"}
        next: {type: string, description: The next step.}
        actions:
          type: array
          description: The edits that make up the next step, for one commit; or a command that shows what it waits for.
          items:
            type: object
            required: [type, file, text, note]
            properties:
              type: {type: string, enum: [Create, Set, Replace, Remove, Run]}
              file: {type: string, description: In the requests repository. Empty for Run.}
              text: {type: string, description: "YAML to write, the Kind/name or UID of what to remove, or the command."}
              note: {type: string}
        blockedBy: {type: string}
        deleteRequested: {type: boolean}
        evidence: {type: string, description: Why the stage was entered.}
        sourceCommit: {type: string, description: The head of the source branch at that moment.}
        epoch: {type: integer, description: Rises with each change of protection.}
        dependants: {$ref: "#/components/schemas/Texts"}
        authorization:
          type: object
          description: The entry under deletionAuthorizations that would permit its deletion.
          required: [namespace, name, uid, profile]
          properties: {namespace: {type: string}, name: {type: string}, uid: {type: string}, profile: {type: string}}
        authorizationEntry: {type: string, description: "The same, as a line of YAML."}

    KindStatus:
      type: object
      description: The kind's own fields. Each is left out where it does not apply or is not known yet.
      properties:
        ladder: {type: string, description: The ladder that made this request.}
        use: {type: object, additionalProperties: {type: string}, description: Its use of each cap or budget.}
        deletionArmed: {type: boolean}
        deletionReady: {type: boolean}
        stack: {type: object, properties: {id: {type: string}, url: {type: string}}}
        labels: {type: object, additionalProperties: {type: string}, description: Those that the policy requires.}
        endpoints:
          type: object
          description: "By signal: metrics, logs, traces and otlp."
          additionalProperties:
            type: object
            properties: {url: {type: string}, remoteWriteUrl: {type: string}, userId: {type: string}}
        remainingAccess: {$ref: "#/components/schemas/Texts"}
        allowedSubnets: {$ref: "#/components/schemas/Texts"}
        credentialHealth: {type: string, enum: [Healthy, Unknown, Unhealthy]}
        outputSecretPath: {type: string}
        telemetrySecretPath: {type: string}
        tokenExpiries: {type: object, additionalProperties: {type: string}, description: As the provider reports them.}
        tokenHandovers:
          type: object
          description: By the logical name of the token that is being replaced.
          additionalProperties:
            type: object
            required: [step, since, awaits]
            properties:
              step: {type: string, enum: [Queued, Minting, Publishing, Overlapping]}
              since: {$ref: "#/components/schemas/Time"}
              successor: {type: string}
              awaits: {type: string}
        bootstrapToken: {type: string, description: "Why an installation is not Synced after a handover, and the remedy."}
        expiry:
          type: object
          description: Of a sandbox.
          required: [effectiveExpiresAt, expired, warningActive, extensions]
          properties:
            effectiveExpiresAt: {$ref: "#/components/schemas/Time"}
            expired: {type: boolean}
            warningActive: {type: boolean}
            deletionArmed: {type: boolean}
            deletionReady: {type: boolean}
            extensions:
              type: array
              items:
                type: object
                required: [extendedTo, recordedAt, requestedBy, reason]
                properties:
                  extendedTo: {type: string}
                  recordedAt: {type: string}
                  requestedBy: {type: string}
                  reason: {type: string}
        decommission:
          type: object
          description: Of a Git Sync connection.
          required: [mode, authorized, phase, complete]
          properties:
            mode: {type: string, enum: [Retain, Delete]}
            authorized: {type: boolean}
            phase: {type: string}
            complete: {type: boolean}
        rotation: {$ref: "#/components/schemas/Texts", description: "The responders of an on-call schedule, in their order."}
        projectId: {type: string, description: Of a k6 project.}
        installationVerified: {type: boolean, description: Of synthetic monitoring.}
        budget:
          oneOf:
            - type: object
              description: Of synthetic monitoring.
              required: [apiChecks, browserChecks, weightedExecutionsPerHour, maxWeightedExecutionsPerHour]
              properties:
                apiChecks: {type: integer}
                browserChecks: {type: integer}
                weightedExecutionsPerHour: {type: number}
                maxWeightedExecutionsPerHour: {type: number}
            - type: object
              description: Of cloud integrations.
              required: [requestedJobs, maxJobs, minScrapeIntervalSeconds]
              properties:
                requestedJobs: {type: integer}
                maxJobs: {type: integer}
                minScrapeIntervalSeconds: {type: integer}
        projectContent:
          type: object
          required: [projectStack, centralStack, ready]
          properties:
            projectStack: {type: string}
            centralStack: {type: string}
            ready: {type: boolean}
            refusedSide: {type: string, enum: [projectStack, centralStack]}
        alertReceiver:
          type: object
          description: Where an on-call request takes alerts.
          additionalProperties: {type: string}
        switching:
          type: object
          description: While an on-call request changes its type of integration.
          properties: {from: {type: string}, to: {type: string}, awaits: {type: string}}
        accounts:
          type: array
          description: Service accounts, each with name, secretPath, id and tokenExpiration.
          items: {type: object, additionalProperties: {type: string}}
        networks:
          type: array
          description: Private networks, each with name, secret, expiresAt and nextTokenAt.
          items: {type: object, additionalProperties: {type: string}}
        apps:
          type: array
          description: Frontend apps.
          items: {type: object, properties: {name: {type: string}, id: {type: string}}}
        entries:
          type: object
          description: By a child's logical name, the entry of the profile that it stands for.
          additionalProperties: {type: string}
        resources: {$ref: "#/components/schemas/Allowance", description: Of Asserts.}
        running: {$ref: "#/components/schemas/Allowance", description: Of machine learning.}
        terms:
          type: object
          description: Of the Assistant.
          properties: {requested: {type: boolean}, observed: {type: [boolean, "null"]}}
        autoApproved:
          type: object
          description: By MCP server, the tools that run without asking.
          additionalProperties: {$ref: "#/components/schemas/Texts"}
        totals:
          type: object
          description: Of a stack inventory, whose two lists may be cut.
          properties: {observedAndManaged: {type: integer}, observedButUnmanaged: {type: integer}}
        declared: {type: array, items: {type: object, additionalProperties: {type: string}}}
        observedAndManaged: {type: array, items: {type: object, additionalProperties: {type: string}}}
        observedButUnmanaged: {type: array, items: {type: object, additionalProperties: {type: string}}}
        unavailable: {$ref: "#/components/schemas/Texts", description: The kinds that an inventory cannot list.}
        promotionDirection: {$ref: "#/components/schemas/PromotionDirection"}
        repository: {$ref: "#/components/schemas/ContentRepository"}
        rungs: {type: array, items: {$ref: "#/components/schemas/Rung"}}
        note: {type: string, description: What a ladder's drift does not prove.}

    Allowance:
      type: object
      required: [used, max]
      properties: {used: {type: integer}, max: {type: integer}}

    Commit:
      type: object
      required: [commit, author, subject, committedAt, seenAt, added, changed, removed, policyChanged, forced, decided,
                 outputCommit]
      properties:
        commit: {type: string}
        author: {type: string}
        subject: {type: string}
        committedAt: {$ref: "#/components/schemas/Time"}
        seenAt: {$ref: "#/components/schemas/Time", description: When stackvend first fetched it.}
        added: {type: array, items: {$ref: "#/components/schemas/RequestId"}}
        changed: {type: array, items: {$ref: "#/components/schemas/RequestId"}}
        removed: {type: array, items: {$ref: "#/components/schemas/RequestId"}}
        policyChanged: {type: boolean}
        forced: {type: boolean, description: It is the first commit seen after a force-push.}
        dropped: {type: boolean, description: A force-push took it off the branch.}
        merger: {type: [string, "null"], description: "Who merged it. `author` then names the authors of what was merged."}
        signer: {type: [string, "null"], description: This and the next are there if its signature was checked.}
        unverified: {type: [string, "null"], description: Why it has no signer.}
        decided: {type: boolean, description: A pass has judged it or a later commit.}
        outputCommit:
          type: [string, "null"]
          description: The output commit that carried it. Null once decided means that it changed no output.

    Drift:
      type: object
      required: [kind, subject, detail, request, openedAt, closedAt]
      properties:
        kind: {$ref: "#/components/schemas/DriftKind"}
        subject: {type: string, description: "The object, rung or commit that drifted."}
        detail: {type: string}
        request: {anyOf: [{$ref: "#/components/schemas/RequestId"}, {type: "null"}]}
        openedAt: {$ref: "#/components/schemas/Time"}
        closedAt: {$ref: "#/components/schemas/TimeOrNull", description: Null while it is open.}

    PullRequest:
      type: object
      required: [number, title, author, url, head, ok, summary, plannedAt]
      properties:
        number: {type: integer}
        title: {type: string}
        author: {type: string}
        url: {type: string}
        head: {type: string}
        ok: {type: boolean, description: Its status stackvend/plan is a success.}
        summary: {type: string}
        plannedAt: {$ref: "#/components/schemas/Time"}

    InventoryItem:
      type: object
      required: [namespace, slug, organization, region, usage, profile, labels, url, expiresAt, stage, ladder, file]
      properties:
        namespace: {type: string}
        slug: {type: string}
        organization: {type: string}
        region: {type: string}
        usage: {type: string}
        profile: {type: string}
        labels: {type: object, additionalProperties: {type: string}}
        url: {type: [string, "null"]}
        expiresAt: {$ref: "#/components/schemas/TimeOrNull"}
        stage: {$ref: "#/components/schemas/Stage"}
        ladder: {type: [string, "null"]}
        file: {type: string}

    Entitlement:
      type: object
      required: [stack, holderType, holder, team, right, permissions, state, namespace, kind, name, file, commit, since]
      properties:
        stack: {type: string}
        holderType: {type: string, enum: [user, group, team, basicRole, userId]}
        holder: {type: string}
        team: {type: [string, "null"], description: The team that it comes through.}
        right: {type: string, description: "member, administrator, a role, or a permission on a folder or dashboard."}
        permissions: {$ref: "#/components/schemas/Texts", description: Of a custom role.}
        state: {type: string, enum: [Granted, Revoking, Retained]}
        namespace: {type: string}
        kind: {type: string}
        name: {type: string}
        file: {type: string}
        commit: {type: string, description: The source commit that granted it.}
        since: {$ref: "#/components/schemas/Time"}

    DecommissionEvent:
      type: object
      required: [type, kind, namespace, name, uid, time, outputCommit, sourceCommit, author, authorEmail, subject,
                 stackId, stackUrl, retentionClass]
      if: {properties: {type: {const: Stage}}}
      then: {required: [previousStage, stage, evidence, leftBehind]}
      else: {required: [extendedTo, recordedAt, requestedBy, reason]}
      properties:
        type: {type: string, enum: [Stage, Extension]}
        kind: {type: string}
        namespace: {type: string}
        name: {type: string}
        uid: {type: string}
        time: {$ref: "#/components/schemas/Time", description: Of the output commit.}
        outputCommit: {type: string}
        sourceCommit:
          type: string
          description: The commit that caused the stage, or added the extension. If none did, the head at that time.
        author: {type: [string, "null"], description: "Of that edit, as Git has it. Null if no commit caused the stage."}
        merger: {type: [string, "null"]}
        releasedIn: {type: [string, "null"], description: The commit that lifted the hold on a removal.}
        releasedBy: {type: [string, "null"]}
        authorEmail: {type: [string, "null"]}
        subject: {type: [string, "null"]}
        stackId: {type: [string, "null"]}
        stackUrl: {type: [string, "null"]}
        retentionClass: {type: [string, "null"]}
        previousStage: {$ref: "#/components/schemas/Stage"}
        stage: {$ref: "#/components/schemas/Stage"}
        evidence: {type: string}
        leftBehind: {$ref: "#/components/schemas/Texts"}
        extendedTo: {type: string}
        recordedAt: {type: string, description: As the request declares it.}
        requestedBy: {type: string, description: As the request declares it.}
        reason: {type: string}

    PromotionDirection: {type: string, enum: [forward, reverse]}

    ContentRepository:
      type: object
      required: [url, path]
      properties: {url: {type: string}, path: {type: string}}

    Ladder:
      type: object
      required: [kind, namespace, name, phase, rungs, history]
      properties:
        kind: {type: string}
        namespace: {type: string}
        name: {type: string}
        phase: {$ref: "#/components/schemas/Phase"}
        promotionDirection: {$ref: "#/components/schemas/PromotionDirection"}
        repository: {$ref: "#/components/schemas/ContentRepository"}
        rungs: {type: array, items: {$ref: "#/components/schemas/Rung"}, description: Empty if it was never accepted.}
        note: {type: string}
        history: {type: array, items: {$ref: "#/components/schemas/LadderEvent"}, description: Its last 20 events.}

    Rung:
      type: object
      required: [name, stackName, branch, ready, drift]
      properties:
        name: {type: string}
        stackName: {type: string}
        branch: {type: string}
        ready: {type: boolean}
        drift: {$ref: "#/components/schemas/RungDrift"}
        sourceRung: {type: string, description: Where its content is promoted from.}
        reason: {type: string}
        message: {type: string}
        observedAt: {$ref: "#/components/schemas/Time"}
        observedRevision: {type: string}
        revisionSource: {const: branch}
        driftedSince: {$ref: "#/components/schemas/Time"}
        files: {type: array, items: {$ref: "#/components/schemas/FileDifference"}, description: The first few.}
        fileCount: {type: integer}
        holdsOwnChange: {type: [boolean, "null"], description: Null if too many files differ to tell.}

    FileDifference:
      type: object
      required: [path, state, ownChange]
      properties:
        path: {type: string}
        state: {type: string, enum: [OnlyInSource, OnlyInRung, Different]}
        ownChange: {type: boolean, description: The rung's version did not come from its source.}

    LadderEvent:
      type: object
      required: [kind, namespace, name, time, rung, branch, revision, revisionSource, previousRevision, sourceRung,
                 sourceRevision, drift, previousDrift, reason, message]
      properties:
        kind: {type: string}
        namespace: {type: string}
        name: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        rung: {type: string}
        branch: {type: string}
        revision: {type: [string, "null"]}
        revisionSource: {const: branch}
        previousRevision: {type: [string, "null"]}
        sourceRung: {type: [string, "null"]}
        sourceRevision: {type: [string, "null"]}
        drift: {$ref: "#/components/schemas/RungDrift"}
        previousDrift: {type: [string, "null"], description: Null in a rung's first event.}
        reason: {type: string}
        message: {type: string}
        files: {type: array, items: {$ref: "#/components/schemas/FileDifference"}}
        fileCount: {type: integer}
        holdsOwnChange: {type: [boolean, "null"]}
