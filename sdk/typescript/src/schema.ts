// Generated from the server's OpenAPI schema by `npm run generate`. Do not edit.

export interface paths {
    "/api/v1/verifications": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List verifications
         * @description Newest first.
         *
         *     Needs the capability `read`.
         */
        get: operations["list_verifications"];
        put?: never;
        /**
         * Verify an answer
         * @description 201 if it finished within `wait`, and 202 if not. Once accepted, it is finished whatever happens.
         *
         *     Needs the capability `submit`.
         */
        post: operations["verify_an_answer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/verifications/{verification_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a verification
         * @description Its current standing. `wait` lets it finish, or be refreshed if it is stale.
         *
         *     Needs the capability `read`.
         */
        get: operations["get_a_verification"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/verifications/{verification_id}/erase": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Erase a verification
         * @description Deletes its texts for good and invalidates it. Its proofs still hold.
         *
         *     Needs the capability `administer`.
         */
        post: operations["erase_a_verification"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/verifications/{verification_id}/legal-hold": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Place a legal hold
         * @description Keeps the record from erasure, by request or by the retention period.
         *
         *     Needs the capability `administer`.
         */
        put: operations["place_a_legal_hold"];
        post?: never;
        /**
         * Lift a legal hold
         * @description A record past its retention period is then erased within the hour.
         *
         *     Needs the capability `administer`.
         */
        delete: operations["lift_a_legal_hold"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/verifications/{verification_id}/regrade": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Regrade a verification
         * @description Grades it again, outdated or not. 200 if that finished within `wait`, and 202 if it is still stale.
         *
         *     Needs the capability `administer`.
         */
        post: operations["regrade_a_verification"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/regrades": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count the outdated records
         * @description The current records that were graded under other rules, thresholds or graders, or another resolver.
         *
         *     Needs the capability `read`.
         */
        get: operations["count_the_outdated_records"];
        put?: never;
        /**
         * Regrade the outdated records
         * @description They are stale from this moment, and are graded again in the background. Reviewers' rulings stand.
         *
         *     Needs the capability `administer`.
         */
        post: operations["regrade_the_outdated_records"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/attestations/{attestation_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get an attestation
         * @description Its signed statement, and its place in its chain.
         *
         *     Needs the capability `read`.
         */
        get: operations["get_an_attestation"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/attestations/{attestation_id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export a record
         * @description The whole chain as of now, in one file that `truthlock check-bundle` checks offline.
         *
         *     Needs the capability `export`.
         */
        get: operations["export_a_record"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/attestations/{attestation_id}/invalidate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Invalidate a record
         * @description Ends the attestation's chain with a successor whose status is `invalidated`. This is final.
         *
         *     Needs the capability `invalidate`.
         */
        post: operations["invalidate_a_record"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/attestations/{attestation_id}/claims/{claim_id}/proof": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Prove one claim
         * @description One claim's leaf and its path to the signed root. It shows nothing of the other claims.
         *
         *     Needs the capability `export`.
         */
        get: operations["prove_one_claim"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sources/{source_id}/impact": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the records that rely on a source
         * @description These are graded again at once if the source is changed, superseded or removed, or expires.
         *
         *     Needs the capability `read`.
         */
        get: operations["list_the_records_that_rely_on_a_source"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reliance-checks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List reliance checks
         * @description Who asked, and what they were told. Newest first.
         *
         *     Needs the capability `read`.
         */
        get: operations["list_reliance_checks"];
        put?: never;
        /**
         * Check reliance
         * @description Whether an operation is allowed, by the current standing. `wait` lets a stale record be refreshed.
         *
         *     Needs the capability `check`.
         */
        post: operations["check_reliance"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reliance-policy": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the reliance policy
         * @description Now, or in the version that a check names.
         *
         *     Needs the capability `read`.
         */
        get: operations["get_the_reliance_policy"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reviews/adjudicate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Rule on several review items
         * @description Each is signed by itself, so one that cannot take the ruling does not hold up the rest.
         *
         *     Needs the capability `adjudicate`.
         */
        post: operations["rule_on_several_review_items"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reviews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List review items
         * @description Oldest first.
         *
         *     Needs the capability `read`.
         */
        get: operations["list_review_items"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reviews/{review_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a review item
         * @description The claim in its answer and conversation, beside the full text of its evidence.
         *
         *     Needs the capability `read`.
         */
        get: operations["get_a_review_item"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reviews/{review_id}/take": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take a review item
         * @description Until the lease ends, no other reviewer can take it or rule on it. Taking it again extends the lease.
         *
         *     Needs the capability `adjudicate`.
         */
        post: operations["take_a_review_item"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reviews/{review_id}/release": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Release a review item
         * @description Ends your lease without a ruling.
         *
         *     Needs the capability `adjudicate`.
         */
        post: operations["release_a_review_item"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reviews/{review_id}/adjudicate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Rule on a review item
         * @description 200 when the ruling is signed as a new attestation; 202 while a raise waits for a second reviewer.
         *
         *     Needs the capability `adjudicate`.
         */
        post: operations["rule_on_a_review_item"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/reviews/{review_id}/correct": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Correct a ruling
         * @description Replaces this decided item's ruling, and gives the correction's own item. 202 while a raise waits.
         *
         *     Needs the capability `adjudicate`.
         */
        post: operations["correct_a_ruling"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/checks/quote": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check a quotation
         * @description Whether these words are on the page. Case and spacing are ignored, and punctuation is not.
         *
         *     Needs the capability `check`.
         */
        post: operations["check_a_quotation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/checks/citation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check a citation
         * @description Whether a DOI or an arXiv id names a real work that has not been retracted. The evidence is its title.
         *
         *     Needs the capability `check`.
         */
        post: operations["check_a_citation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/checks/math": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check arithmetic
         * @description Whether an expression has the claimed value: exactly in whole numbers, and else to one part in a million.
         *
         *     Needs the capability `check`.
         */
        post: operations["check_arithmetic"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/checks/repo": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check a code base
         * @description Whether a string or a pattern is in the files under a path. The evidence is up to five lines.
         *
         *     Needs the capability `check`.
         */
        post: operations["check_a_code_base"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/checks/code": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Check a snippet
         * @description Whether Python code prints this, in a sandbox. It is `unverifiable` unless the operator has turned it on.
         *
         *     Needs the capability `check`.
         */
        post: operations["check_a_snippet"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/source-history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the source history of an address
         * @description One hash chain for each question about the address that a record rests on and a source still asks.
         *
         *     Needs the capability `read`.
         */
        get: operations["read_the_source_history_of_an_address"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/verifications/{verification_id}/source-history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read the source history of a verification
         * @description One hash chain for each question about an address that the verification rests on, or once did.
         *
         *     Needs the capability `read`.
         */
        get: operations["read_the_source_history_of_a_verification"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/hierarchy": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the hierarchy
         * @description The tiers and rules, now or in the version that a record pins.
         *
         *     Needs the capability `read`.
         */
        get: operations["get_the_hierarchy"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sources": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List sources
         * @description Highest tier first.
         *
         *     Needs the capability `read`.
         */
        get: operations["list_sources"];
        put?: never;
        /**
         * Add a source
         * @description From text or an uploaded file. When the reply arrives it is searchable, and the claims below it are stale.
         *
         *     Needs the capability `manage_sources`.
         */
        post: operations["add_a_source"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sources/{source_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a source
         * @description Its place, its dates and whether it is in force.
         *
         *     Needs the capability `read`.
         */
        get: operations["get_a_source"];
        /**
         * Replace a source
         * @description Corrects a source. `superseded_by`, `expires`, `applies_to` and `store` stay unless you give them.
         *
         *     For a new revision, add a source that `supersedes` this one instead.
         *
         *     Needs the capability `manage_sources`.
         */
        put: operations["replace_a_source"];
        post?: never;
        /**
         * Remove a source
         * @description Records keep the passages that they cited.
         *
         *     Needs the capability `manage_sources`.
         */
        delete: operations["remove_a_source"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sources/{source_id}/supersede": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Supersede a source
         * @description The source leaves force on the day that the first of its successors is effective.
         *
         *     Needs the capability `manage_sources`.
         */
        post: operations["supersede_a_source"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stores": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List managed stores
         * @description Each with its health and its counts. The default store is first.
         *
         *     Needs the capability `read`.
         */
        get: operations["list_managed_stores"];
        put?: never;
        /**
         * Provision a managed store
         * @description To put a document in it, name it as the `store` of a source.
         *
         *     Needs the capability `administer`.
         */
        post: operations["provision_a_managed_store"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/stores/{store_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a managed store
         * @description Its health and its counts.
         *
         *     Needs the capability `read`.
         */
        get: operations["get_a_managed_store"];
        put?: never;
        post?: never;
        /**
         * Remove a managed store
         * @description It must hold no source. Its index is then deleted in the background.
         *
         *     Needs the capability `administer`.
         */
        delete: operations["remove_a_managed_store"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/audit-log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List audit entries
         * @description Who changed what, newest first.
         *
         *     Needs the capability `audit`.
         */
        get: operations["list_audit_entries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/webhook-deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List webhook deliveries
         * @description Newest first, each with the result of its last attempt.
         *
         *     Needs the capability `audit`.
         */
        get: operations["list_webhook_deliveries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/webhook-deliveries/{delivery_id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Replay a webhook delivery
         * @description Sends the event again, as a new delivery with the same `webhook-id`. One that is retrying ends as failed.
         *
         *     Needs the capability `administer`.
         */
        post: operations["replay_a_webhook_delivery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/verifications/{verification_id}/guard": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Guard an answer
         * @description A reliance check, and the answer with caveats added or claims left out. 409 if unfinished after `wait`.
         *
         *     Needs the capability `check`.
         */
        post: operations["guard_an_answer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/releases": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Release a part of a stream
         * @description How much of an answer that is still being written may be shown. Verify and guard it once it is whole.
         *
         *     Needs the capability `submit`.
         */
        post: operations["release_a_part_of_a_stream"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/gateways/litellm/beta/litellm_basic_guardrail_api": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer LiteLLM
         * @description LiteLLM's generic guardrail. Its options are `TruthLock-*` headers: see docs/reference/gateways.md.
         *
         *     Needs the capability `submit`.
         */
        post: operations["answer_litellm"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that it can accept work
         * @description That needs only the database, and space to write. Jobs wait out an outage of anything else.
         */
        get: operations["check_that_it_can_accept_work"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/health/live": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that the process runs
         * @description It asks nothing of the database.
         */
        get: operations["check_that_the_process_runs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/verify/{code}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Look up a verify code
         * @description The record's standing, with no word of a source. It is a page unless JSON is asked for with `Accept`.
         */
        get: operations["look_up_a_verify_code"];
        put?: never;
        /**
         * Compare a text with a record
         * @description `match` says whether the text is the attested answer. Nothing is stored.
         */
        post: operations["compare_a_text_with_a_record"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orgs/{slug}/jwks.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the signing keys
         * @description The public keys, past ones included. `truthlock check-bundle` takes them as `--trust`.
         */
        get: operations["get_the_signing_keys"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orgs/{slug}/log/checkpoint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the newest checkpoint
         * @description The head of the organization's log, as a C2SP signed note.
         */
        get: operations["get_the_newest_checkpoint"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orgs/{slug}/log/consistency": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Prove that the log only grew
         * @description The RFC 9162 consistency proof between two sizes of the log, in hex.
         */
        get: operations["prove_that_the_log_only_grew"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/receipts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List receipts
         * @description Newest first.
         *
         *     Needs the capability `read`.
         */
        get: operations["list_receipts"];
        put?: never;
        /**
         * Anchor a content hash
         * @description Appends it to the log and returns a signed receipt. Nothing is graded.
         *
         *     Needs the capability `submit`.
         */
        post: operations["anchor_a_content_hash"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/receipts/{receipt_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a receipt
         * @description As it was first given out, or with its outside timestamps.
         *
         *     Needs the capability `read`.
         */
        get: operations["get_a_receipt"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/receipts/{receipt_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check a receipt
         * @description The server's copy, against the organization's keys as they are now, and against the hash if one is given.
         */
        get: operations["check_a_receipt"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/tools/verify_claim": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Verify a claim
         * @description Takes gtv's request and gives its envelope. After `wait`, or else 60 seconds, it answers 503.
         *
         *     Needs the capability `submit`.
         */
        post: operations["verify_a_claim"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/attestations/{attestation_id}/envelope": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a record as an envelope
         * @description The standing of its chain now, with all the evidence that took a side.
         *
         *     Needs the capability `export`.
         */
        get: operations["get_a_record_as_an_envelope"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/attestations/{attestation_id}/credential": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a record as a credential
         * @description The standing of its chain now, as a W3C Verifiable Credential 2.0 signed with `ecdsa-jcs-2019`.
         *
         *     Needs the capability `export`.
         */
        get: operations["get_a_record_as_a_credential"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/federation/issuers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List trusted issuers
         * @description The revoked ones too.
         *
         *     Needs the capability `read`.
         */
        get: operations["list_trusted_issuers"];
        put?: never;
        /**
         * Trust an issuer
         * @description Adds it to the registry, or replaces its entry. 410 if it has been revoked.
         *
         *     Needs the capability `manage_sources`.
         */
        post: operations["trust_an_issuer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/federation/revocations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Revoke an issuer
         * @description This is final. Claims that rest on its answers are stale at once.
         *
         *     Needs the capability `manage_sources`.
         */
        post: operations["revoke_an_issuer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/federation/sync": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Read the revocations of peers
         * @description Does now what is done every hour.
         *
         *     Needs the capability `manage_sources`.
         */
        post: operations["read_the_revocations_of_peers"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/federation/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the updates of the trust registry
         * @description Oldest first. Each is signed, and holds the digest of the one before.
         *
         *     Needs the capability `audit`.
         */
        get: operations["list_the_updates_of_the_trust_registry"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orgs/{slug}/did.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the DID document
         * @description That of the organization's `did:web`.
         */
        get: operations["get_the_did_document"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orgs/{slug}/federation/revocations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the revocation list
         * @description The keys that the organization has revoked, and the answers to peers that no longer stand.
         */
        get: operations["get_the_revocation_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orgs/{slug}/federation/keys/{kid}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a signing key
         * @description 410 if it has been revoked.
         */
        get: operations["get_a_signing_key"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/orgs/{slug}/federation/attestations/{attestation_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the status of an attestation
         * @description 410 once it no longer stands. It tells nothing of the claims, so it answers where the verify page is off.
         */
        get: operations["get_the_status_of_an_attestation"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** Adjudicated */
        Adjudicated: {
            /** @description One that is still open waits for a second reviewer. */
            ruled: components["schemas"]["ReviewItem"][];
            refused: components["schemas"]["RefusedRuling"][];
        };
        /** Adjudication */
        Adjudication: {
            /** @enum {string} */
            grade: "verified" | "supported" | "unconfirmed" | "contradicted";
            rationale: string;
        };
        /** Adjudications */
        Adjudications: {
            /** @enum {string} */
            grade: "verified" | "supported" | "unconfirmed" | "contradicted";
            rationale: string;
            items: string[];
        };
        /** Agent */
        Agent: {
            /** @description For an LLM, its preset's name. */
            name: string;
            /** @enum {string} */
            kind: "local" | "llm";
            models: string[];
        };
        /** AgentFailure */
        AgentFailure: {
            agent: components["schemas"]["Agent"];
            reason: components["schemas"]["Reason"];
            explanation: string | null;
        };
        /**
         * Anchor
         * @description One that is pending has only a name, a kind and a state.
         */
        Anchor: {
            name: string;
            kind: string;
            /** @enum {string} */
            state: "pending" | "confirmed";
            /** @default  */
            checkpoint?: string;
            /** @default [] */
            path?: string[];
            /** @default {} */
            proof?: {
                [key: string]: unknown;
            };
        };
        /** Attestation */
        Attestation: {
            /** Format: uuid */
            id: string;
            verify_code: string;
            verify_url: string;
            /** Format: uuid */
            verification: string;
            /** @enum {string} */
            status: "current" | "superseded" | "invalidated";
            /** Format: date-time */
            issued_at: string;
            supersedes: string | null;
            superseded_by: string | null;
            /** @description Why it superseded the one before. */
            cause: components["schemas"]["Cause"] | null;
            /** @description The same, in words. */
            reason: string | null;
            statement: {
                [key: string]: unknown;
            };
            signature: string;
        };
        /** AttestationLink */
        AttestationLink: {
            /** Format: uuid */
            id: string;
            verify_code: string;
            verify_url: string;
        };
        /** AttestationStatus */
        AttestationStatus: {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            status: "current" | "stale";
        };
        /** AuditEntry */
        AuditEntry: {
            number: number;
            /** Format: date-time */
            at: string;
            actor: string;
            action: string;
            details: {
                [key: string]: unknown;
            };
            sha256: string;
        };
        /** AuditEntryPage */
        AuditEntryPage: {
            results: components["schemas"]["AuditEntry"][];
            next: string | null;
        };
        /** Badge */
        Badge: {
            grade: components["schemas"]["Grade"];
            label: string;
            colour: string;
        };
        /**
         * Cause
         * @description Why an attestation supersedes another.
         * @enum {string}
         */
        Cause: "refreshed" | "ruling" | "invalidated" | "erased";
        /** Chain */
        Chain: {
            address: string;
            /** @description What the layer maps. */
            question: string;
            length: number;
            /** @description Whether every entry, given or not, has its own hash and that of the one before. */
            intact: boolean;
            /** @description The latest, oldest first. */
            entries: components["schemas"]["ChainEntry"][];
        };
        /** ChainEntry */
        ChainEntry: {
            number: number;
            /** Format: date-time */
            at: string;
            change: components["schemas"]["Change"];
            /** @description A salted hash of each part of the record. */
            marks: components["schemas"]["Marks"] | null;
            previous: string | null;
            /** @description Of the RFC 8785 form of this entry's other fields. */
            sha256: string;
        };
        /** ChainLink */
        ChainLink: {
            /** Format: uuid */
            id: string;
            /** @enum {string} */
            status: "current" | "superseded" | "invalidated";
            /** Format: date-time */
            issued_at: string;
            cause: components["schemas"]["Cause"] | null;
            reason: string | null;
            regradings: components["schemas"]["Regrading"][];
            has_this_code: boolean;
        };
        /**
         * Change
         * @description The first that fits is the one.
         * @enum {string}
         */
        Change: "case_added" | "case_removed" | "source_unavailable" | "classification_change" | "property_identity_change" | "geometry_change" | "record_change" | "metadata_only_change" | "unchanged";
        /**
         * Check
         * @enum {string}
         */
        Check: "quote" | "citation" | "math" | "repo" | "code";
        /** CheckResult */
        CheckResult: {
            /** @description `unverifiable` says nothing for or against. */
            status: components["schemas"]["CheckStatus"];
            /** @description How it was checked. Stable, for programs. */
            method: string;
            /** @description What was found: the words, title, value, lines or output. */
            evidence: string | null;
            /** @description For people. */
            detail: string;
        };
        /**
         * CheckStatus
         * @enum {string}
         */
        CheckStatus: "checked" | "refuted" | "unverifiable";
        /** CheckedReceipt */
        CheckedReceipt: {
            valid: boolean;
            reason: string;
            organization: string;
            slug: string;
            receipt: components["schemas"]["Receipt"];
            /** @description How each outside anchor stands, on this server's word. */
            anchors: components["schemas"]["PublicAnchor"][];
        };
        /** CitationCheck */
        CitationCheck: {
            /** @description A DOI or an arXiv id, bare or as a URL. */
            identifier: string;
            /**
             * @description The title under which it is cited, if any.
             * @default null
             */
            title?: string | null;
        };
        /** Claim */
        Claim: {
            /** Format: uuid */
            id: string;
            /** @description To be read in its place in the answer. Like every text, null after an erasure. */
            text: string | null;
            snippet: string | null;
            /** @description In code points, so that `response[start:end] == snippet`. */
            start: number;
            end: number;
            type: string;
            grade: components["schemas"]["Grade"];
            /** @description The organization's own word for the grade. */
            label: string;
            proposed_grade: components["schemas"]["Grade"] | null;
            /** @description The rule or check that lowered the proposed grade. */
            lowered_by: string | null;
            reason: components["schemas"]["Reason"];
            explanation: string | null;
            support: number | null;
            /** @description The one of the chain that answered. */
            grader: components["schemas"]["Agent"] | null;
            /** @description Those that failed. With a `grader`, it is a fallback. */
            grader_failures: components["schemas"]["AgentFailure"][];
            needs_review: boolean;
            flags: components["schemas"]["Flag"][];
            /** @description What is wrong with the answer, though this claim passes. */
            remarks: components["schemas"]["ClaimRemark"][];
            stale: boolean;
            ruling: components["schemas"]["Ruling"] | null;
            /** @description All that the grader saw. What it relied on comes first. */
            evidence: components["schemas"]["Evidence"][];
            /** @description The checks with no model in them that were run on it. */
            checks: components["schemas"]["ClaimCheck"][];
        };
        /** ClaimCheck */
        ClaimCheck: {
            check: components["schemas"]["Check"];
            /** @description The sum, the quotation or the identifier. */
            subject: string | null;
            status: components["schemas"]["CheckStatus"];
            method: string;
            evidence: string | null;
            detail: string | null;
            /** @description Whether it lowered the claim's grade. */
            lowered: boolean;
        };
        /** ClaimDecision */
        ClaimDecision: {
            /** Format: uuid */
            id: string;
            grade: components["schemas"]["Grade"];
            /** @description At most `unconfirmed`, for a claim that is stale or historical. */
            counts_as: components["schemas"]["Grade"];
            stale: boolean;
            decision: components["schemas"]["Decision"];
        };
        /** ClaimProof */
        ClaimProof: {
            statement: {
                [key: string]: unknown;
            };
            signature: string;
            leaf: {
                [key: string]: unknown;
            };
            index: number;
            path: string[];
        };
        /** ClaimRemark */
        ClaimRemark: {
            kind: components["schemas"]["Remark"];
            explanation: string;
            /** @description The warning that is left out, or the citation marker. */
            quote: string | null;
        };
        /** ClaimRequest */
        ClaimRequest: {
            /**
             * @description Leaves out the sources whose `applies_to` names other domains. `general` asks all.
             * @default general
             * @enum {string}
             */
            domain?: "physics" | "math" | "cs" | "astronomy" | "materials" | "general";
            /**
             * @description Below this, a claim that passes is UNVERIFIED. 0.5 admits `supported` too.
             * @default 0.8
             */
            min_confidence?: number;
            /** @description One statement. */
            claim: string;
            /**
             * @description The question that the claim answers. It is never evidence.
             * @default null
             */
            context?: string | null;
            /**
             * @description The most passages to show. All are weighed.
             * @default 5
             */
            max_sources?: number;
        };
        /** CodeCheck */
        CodeCheck: {
            /** @description Python, with only the standard library. */
            snippet: string;
            /** @description All that it prints. */
            expected_output: string;
        };
        /** ConsistencyProof */
        ConsistencyProof: {
            /** @description The size of the earlier checkpoint. */
            from: number;
            /** @description The size of the later one. */
            to: number;
            path: string[];
        };
        /** ContentHash */
        ContentHash: {
            /** @description In hex. The content itself is never sent. */
            content_sha256: string;
        };
        /**
         * Currency
         * @description Whether a source is current. Signed leaves and the API's schemas use this word, so it keeps its name.
         * @enum {string}
         */
        Currency: "in_force" | "undated" | "superseded" | "expired" | "not_yet_effective";
        /**
         * Decision
         * @description Most lenient first.
         * @enum {string}
         */
        Decision: "allow" | "review" | "deny";
        /**
         * DeliveryStatus
         * @enum {string}
         */
        DeliveryStatus: "pending" | "delivered" | "failed";
        /** Dependent */
        Dependent: {
            /** Format: uuid */
            verification: string;
            claims: string[];
        };
        /** DependentPage */
        DependentPage: {
            results: components["schemas"]["Dependent"][];
            next: string | null;
        };
        /**
         * Effect
         * @enum {string}
         */
        Effect: "raised" | "confirmed" | "lowered";
        /** Entry */
        Entry: {
            did: string;
            /** @enum {string} */
            trust_tier: "TIER_1" | "TIER_2" | "TIER_3";
            /** @default null */
            display_name?: string | null;
            /** @default null */
            expected_fulcio_oidc?: string | null;
            /** @default null */
            expected_issuer_email?: string | null;
            /** @default null */
            notes?: string | null;
        };
        /** Enveloped */
        Enveloped: {
            envelope: {
                [key: string]: unknown;
            };
            /**
             * Format: uuid
             * @description The record that it is a view of.
             */
            verification: string;
        };
        /** Evidence */
        Evidence: {
            /** @description Its id in the organization file, or `request`. */
            source: string;
            /** @description Its id in an outside store, or its index in the request. */
            document: string;
            tier: string;
            rank: number;
            /** @description Whether the caller sent it. */
            supplied: boolean;
            revision: string | null;
            effective: string | null;
            currency: components["schemas"]["Currency"];
            stance: components["schemas"]["Stance"];
            quote: string | null;
            sha256: string;
            /**
             * @description Whether its source is for some cases, and the scope left it open.
             * @default false
             */
            may_not_apply: boolean;
            /**
             * @description This and the next four are given for evidence that is quoted.
             * @default null
             */
            title: string | null;
            /** @default null */
            url: string | null;
            /** @default null */
            headings: string[] | null;
            /** @default null */
            page: number | null;
            /** @default null */
            table_header: string[] | null;
        };
        /**
         * Flag
         * @description Why a person should look at a claim, whatever its grade.
         * @enum {string}
         */
        Flag: "no_revision" | "same_tier_conflict" | "cross_tier_conflict" | "unproven_contradiction" | "ruling_lapsed";
        /**
         * Grade
         * @enum {string}
         */
        Grade: "verified" | "supported" | "unconfirmed" | "contradicted" | "refused" | "not_applicable";
        /** GuardOptions */
        GuardOptions: {
            /** @default display */
            operation?: components["schemas"]["Operation"];
            /**
             * @description With `caveat`, `display` keeps a claim that awaits review if `display_with_caveat` allows it.
             * @default leave_out
             * @enum {string}
             */
            on_review?: "leave_out" | "caveat";
            /**
             * @description Marks each omission.
             * @default [Left out: not verified.]
             */
            placeholder?: string;
            /**
             * @description Put wrong values right from the sources, and sign the new text.
             * @default false
             */
            repair?: boolean;
            /**
             * @description Add Markdown footnotes that name each claim's source.
             * @default false
             */
            footnotes?: boolean;
        };
        /** Guarded */
        Guarded: {
            /** @description For the answer as a whole, before anything was left out. */
            decision: components["schemas"]["Decision"];
            /** @description What may be used. Empty if nothing may. */
            text: string;
            /** @description Whether `text` differs from the answer. */
            changed: boolean;
            operation: components["schemas"]["Operation"];
            claims: components["schemas"]["GuardedClaim"][];
            /** Format: uuid */
            verification: string;
            /**
             * @description The verification of `text`, if that is a repair.
             * @default null
             */
            repaired: string | null;
            /** Format: uuid */
            reliance_check: string;
            /** @description Of the repair, if `text` is one. */
            attestation: components["schemas"]["AttestationLink"];
        };
        /** GuardedClaim */
        GuardedClaim: {
            /** Format: uuid */
            id: string;
            text: string | null;
            grade: components["schemas"]["Grade"];
            reason: components["schemas"]["Reason"];
            decision: components["schemas"]["Decision"];
            treatment: components["schemas"]["Treatment"];
        };
        /**
         * GuardrailCall
         * @description LiteLLM sends more than this, and adds fields from release to release.
         */
        GuardrailCall: {
            /** @enum {string} */
            input_type: "request" | "response";
            /** @default null */
            texts?: string[] | null;
            /** @default null */
            tool_calls?: unknown[] | null;
            /** @default null */
            images?: unknown[] | null;
            /** @default null */
            litellm_call_id?: string | null;
            /** @default null */
            request_headers?: {
                [key: string]: unknown;
            } | null;
            /** @default null */
            structured_messages?: {
                [key: string]: unknown;
            }[] | null;
            /** @default null */
            additional_provider_specific_params?: {
                [key: string]: unknown;
            } | null;
        };
        /** GuardrailVerdict */
        GuardrailVerdict: {
            /** @enum {string} */
            action: "NONE" | "GUARDRAIL_INTERVENED" | "BLOCKED";
            /** @default null */
            texts?: string[] | null;
            /** @default null */
            blocked_reason?: string | null;
        };
        /** Health */
        Health: {
            /** @constant */
            status: "ok";
        };
        /** HierarchyVersion */
        HierarchyVersion: {
            /**
             * @default {
             *       "on_conflict": "prefer_higher_tier",
             *       "on_undated_source": "unconfirmed",
             *       "on_superseded_source": "unconfirmed",
             *       "on_unspecified_revision": "require_review"
             *     }
             */
            rules?: components["schemas"]["Rules"];
            /**
             * @default {
             *       "verified": 0.9,
             *       "supported": 0.7
             *     }
             */
            thresholds?: components["schemas"]["Thresholds"];
            /** @default null */
            request_documents?: components["schemas"]["RequestDocuments"] | null;
            /** @default 24 */
            outside_evidence_max_age_hours?: number;
            version: number;
            sha256: string;
            tiers: components["schemas"]["ListedTier"][];
        };
        /** Invalidation */
        Invalidation: {
            /** @description Shown on the public page. */
            reason: string;
        };
        /** Issuer */
        Issuer: {
            did: string;
            /** @enum {string} */
            trust_tier: "TIER_1" | "TIER_2" | "TIER_3";
            /** @default null */
            display_name?: string | null;
            /** @default null */
            expected_fulcio_oidc?: string | null;
            /** @default null */
            expected_issuer_email?: string | null;
            /** @default null */
            notes?: string | null;
            revoked_at: string | null;
            /** @description The thumbprints of those that it published when it was last resolved. */
            keys: string[];
            resolved_at: string | null;
        };
        /** IssuerPage */
        IssuerPage: {
            results: components["schemas"]["Issuer"][];
            next: string | null;
        };
        /** IssuerRevocation */
        IssuerRevocation: {
            did: string;
            /**
             * @description Revoke only this key of the issuer's.
             * @default null
             */
            kid?: string | null;
        };
        /** Jwk */
        Jwk: {
            kty: string;
            crv: string;
            x: string;
            y: string;
            /** @description Its RFC 7638 thumbprint. */
            kid: string;
            use: string;
            alg: string;
            /** @description The only issuer that it signs for. */
            iss: string;
            /** @enum {string} */
            status: "active" | "retired";
        };
        /** Jwks */
        Jwks: {
            keys: components["schemas"]["Jwk"][];
            /** @description The ids of the keys that are no longer to be trusted. */
            revoked: string[];
        };
        /** ListedSource */
        ListedSource: {
            id: string;
            /** @default  */
            title?: string;
            /** @default null */
            revision?: string | null;
            /** @default null */
            effective?: string | null;
            /**
             * @description The last day in force.
             * @default null
             */
            expires?: string | null;
            /** @default [] */
            superseded_by?: string[];
            /** @default  */
            url?: string;
            /**
             * @description The cases that it is for. A request's `scope` rules it in or out.
             * @default {}
             */
            applies_to?: {
                [key: string]: string[] | components["schemas"]["Range"];
            };
            tier: string;
            /** @description Whether it is in force today, and if not, why. */
            currency: components["schemas"]["Currency"];
            connector: string | null;
            /** @description The managed store that holds it. Null for a connector's source. */
            store: string | null;
            format: string | null;
            sha256: string | null;
            /** @description What was left unread or guessed when its file was read. */
            notices: components["schemas"]["SourceNotice"][];
        };
        /** ListedSourcePage */
        ListedSourcePage: {
            results: components["schemas"]["ListedSource"][];
            next: string | null;
        };
        /** ListedTier */
        ListedTier: {
            name: string;
            /** @enum {string} */
            max_grade: "verified" | "supported" | "unconfirmed";
            sources: string[];
        };
        /** LogProof */
        LogProof: {
            index: number;
            path: string[];
        };
        /**
         * Marks
         * @description A salted hash of each part of a record. They tell what changed, and hold no address.
         */
        Marks: {
            available: boolean;
            answer: string;
            identity: string;
            geometry: string;
            records: string;
            whole: string;
            bearing: string;
        };
        /** MathCheck */
        MathCheck: {
            /** @description Numbers, brackets and + - * / // % **. */
            expression: string;
            /** @description A number. As a string, a long one keeps all its digits. */
            claimed_result: number | string;
        };
        /** Message */
        Message: {
            /** @enum {string} */
            role: "user" | "assistant";
            content: string;
        };
        /** NewSource */
        NewSource: {
            id: string;
            /** @default  */
            title?: string;
            /** @default null */
            revision?: string | null;
            /** @default null */
            effective?: string | null;
            /**
             * @description The last day in force.
             * @default null
             */
            expires?: string | null;
            /** @default [] */
            superseded_by?: string[];
            /** @default  */
            url?: string;
            /**
             * @description The cases that it is for. A request's `scope` rules it in or out.
             * @default {}
             */
            applies_to?: {
                [key: string]: (string | number)[] | components["schemas"]["Range"];
            };
            /** @description The tier's name. */
            tier: string;
            /**
             * @description Or, in a multipart form, a `file`.
             * @default null
             */
            text?: string | null;
            /**
             * @description Of `text`: markdown, text, html, csv or json.
             * @default markdown
             */
            format?: string;
            /** @default [] */
            supersedes?: string[];
            /**
             * @description The managed store to hold it. For a new source, `default`.
             * @default null
             */
            store?: string | null;
        };
        /**
         * Operation
         * @enum {string}
         */
        Operation: "display" | "display_with_caveat" | "cite" | "reason_from" | "propagate" | "publish" | "act";
        /** Opinion */
        Opinion: {
            reviewer: string;
            rationale: string | null;
        };
        /** Passage */
        Passage: {
            sha256: string;
            title: string;
            headings: string[];
            lead_in: string;
            table_header: string[];
            page: number | null;
            text: string;
            url: string;
        };
        /** PastedAnswer */
        PastedAnswer: {
            text: string;
        };
        /** PeersRead */
        PeersRead: {
            /** @description For each peer's DID, why it could not be read, or null. */
            problems: {
                [key: string]: string | null;
            };
        };
        /** PolicyVersion */
        PolicyVersion: {
            version: number;
            /** @description Every cell. */
            grid: {
                [key: string]: {
                    [key: string]: components["schemas"]["Decision"];
                };
            };
            /** @description The cells that differ for one type of claim. */
            claim_types: {
                [key: string]: {
                    [key: string]: {
                        [key: string]: components["schemas"]["Decision"];
                    };
                };
            };
            /** @description The most that a claim with each remark is allowed. */
            remarks: {
                [key: string]: components["schemas"]["Decision"];
            };
        };
        /** Problem */
        Problem: {
            /** @default about:blank */
            type?: string;
            title: string;
            status: number;
            /** @description Stable, for programs. */
            code: string;
            /** @description For people. */
            detail: string;
            /**
             * @description Where in the request the mistake is.
             * @default null
             */
            field?: string | null;
        };
        /** ProposedRaise */
        ProposedRaise: {
            reviewer: string;
            grade: components["schemas"]["Grade"];
        };
        /** PublicAnchor */
        PublicAnchor: {
            name: string;
            label: string;
            /** @enum {string} */
            state: "off" | "pending" | "confirmed" | "unchecked";
            /** @default null */
            service?: string | null;
            /** @default null */
            time?: string | null;
            /** @default null */
            reference?: string | null;
        };
        /** PublicClaim */
        PublicClaim: {
            grade: components["schemas"]["Grade"];
            label: string;
            colour: string;
            /** @description Words that an extractor added, perhaps from the question, are left out. */
            text: string | null;
            /** @description The headings and lead-ins that it stands under, outermost first. */
            under: string[];
            reason: components["schemas"]["Reason"];
            reason_text: string;
            stale: boolean;
            needs_review: boolean;
            supplied_evidence: boolean;
            /** @description Its grade in the attestation whose code was given, if that was another. */
            was: components["schemas"]["Badge"] | null;
        };
        /** PublicRecord */
        PublicRecord: {
            code: string;
            /**
             * @description Of the attestation that has this code.
             * @enum {string}
             */
            status: "current" | "superseded" | "invalidated";
            organization: string;
            slug: string;
            at: string | null;
            /** Format: date */
            as_of: string;
            grade: components["schemas"]["Grade"] | null;
            badge: components["schemas"]["Badge"] | null;
            stale: boolean;
            historical: boolean;
            /** @description Also true unless `signature.state` is `valid`. */
            invalidated: boolean;
            /** @description Whether its texts have been erased by now, whatever `at` is. */
            is_erased: boolean;
            loosened: string[];
            /** @description Whether it replies to a question or history, which are not public. */
            in_conversation: boolean;
            /** @description Whether it was graded for one case, such as a model, which is not public. */
            is_scoped: boolean;
            /** @description In the order of the answer. */
            claims: components["schemas"]["PublicClaim"][];
            chain: components["schemas"]["ChainLink"][];
            signature: components["schemas"]["Signature"];
            /** @description Of the last link of the chain, whose grades are the ones shown. */
            anchors: components["schemas"]["PublicAnchor"][];
            /** @default null */
            match?: ("exact" | "apart_from_spacing" | "different" | "erased") | null;
        };
        /** QuoteCheck */
        QuoteCheck: {
            /** @description The exact words. */
            quote: string;
            /** @description Of an HTML page, a PDF or a text file. */
            url: string;
        };
        /** Range */
        Range: {
            from?: number;
            to?: number;
        };
        /**
         * Reason
         * @enum {string}
         */
        Reason: "stated_in_source" | "weak_support" | "capped_tier" | "unknown_scope" | "derived_value" | "combined_passages" | "no_evidence" | "insufficient_support" | "future_source" | "superseded_source" | "expired_source" | "undated_source" | "sources_disagree" | "value_not_found" | "doubtful_reading" | "other_subject" | "condition_dropped" | "quote_not_found" | "misquoted" | "unsound_citation" | "inconsistent_verdict" | "uncertain_location" | "address_not_found" | "address_ambiguous" | "address_mismatch" | "record_unresolved" | "beyond_record" | "property_differs" | "contradicted_by_source" | "overruled" | "value_mismatch" | "wrong_arithmetic" | "connector_unavailable" | "model_unavailable" | "grader_failed" | "model_declined" | "unsupported_language" | "unread_source" | "claim_too_long" | "not_verifiable" | "reviewer_ruling" | "invalidated";
        /** Receipt */
        Receipt: {
            /** @description What is signed: `id`, `content_sha256`, `issued_at` and more. */
            statement: {
                [key: string]: unknown;
            };
            signature: string;
            log: components["schemas"]["LogProof"];
            checkpoint: string;
            /**
             * @description Its outside timestamps, if they were asked for and its checkpoint has been anchored.
             * @default []
             */
            anchors?: components["schemas"]["Anchor"][];
        };
        /** ReceiptSummary */
        ReceiptSummary: {
            /** Format: uuid */
            id: string;
            content_sha256: string;
            /** Format: date-time */
            issued_at: string;
            asked_by: string;
        };
        /** ReceiptSummaryPage */
        ReceiptSummaryPage: {
            results: components["schemas"]["ReceiptSummary"][];
            next: string | null;
        };
        /** RefusedRuling */
        RefusedRuling: {
            /** Format: uuid */
            id: string;
            /** @description As the 409 of a ruling on this item alone would have it. */
            code: string;
            detail: string;
        };
        /** Regrade */
        Regrade: {
            /** @description How many current records were graded under other rules or graders. */
            outdated: number;
            /** @description Whether a re-grade under today's has been asked for. */
            requested: boolean;
        };
        /** Regrading */
        Regrading: {
            /** @description Its place in `claims`, from 1. */
            claim: number;
            before: components["schemas"]["Badge"];
            after: components["schemas"]["Badge"];
        };
        /** Released */
        Released: {
            /** @description How many code points of `response` may be shown. */
            released: number;
            /** @description Whether the rest must wait for the finished answer's own record. */
            is_held: boolean;
        };
        /** RelianceCheck */
        RelianceCheck: {
            /** Format: uuid */
            id: string;
            decision: components["schemas"]["Decision"];
            operation: components["schemas"]["Operation"];
            claims: components["schemas"]["ClaimDecision"][];
            policy_version: number;
            /** Format: uuid */
            attestation: string;
            /** Format: uuid */
            verification: string;
            claim: string | null;
            asked_by: string;
            /**
             * @description True if it was made for a trial, and nothing was blocked by it.
             * @default null
             */
            in_shadow?: boolean | null;
            /** Format: date-time */
            created_at: string;
        };
        /** RelianceCheckPage */
        RelianceCheckPage: {
            results: components["schemas"]["RelianceCheck"][];
            next: string | null;
        };
        /** RelianceQuestion */
        RelianceQuestion: {
            operation: components["schemas"]["Operation"];
            /** @default null */
            verification?: string | null;
            /** @default null */
            claim?: string | null;
        };
        /**
         * Remark
         * @description What is wrong with an answer, though the claim that it is made on passes.
         * @enum {string}
         */
        Remark: "missing_warning" | "wrong_citation" | "off_topic";
        /** RepoCheck */
        RepoCheck: {
            pattern: string;
            /**
             * @description A file or folder, within one that the operator lists.
             * @default .
             */
            path?: string;
            /**
             * @description Read the pattern as an RE2 regular expression, matched line by line.
             * @default false
             */
            regex?: boolean;
        };
        /** RequestDocuments */
        RequestDocuments: {
            /**
             * @default supported
             * @enum {string}
             */
            max_grade?: "verified" | "supported" | "unconfirmed";
            /**
             * @description Take one with no date or revision to be in force as it is.
             * @default false
             */
            assume_current?: boolean;
        };
        /** ReviewCase */
        ReviewCase: {
            /** Format: uuid */
            id: string;
            /** Format: uuid */
            claim: string;
            /** Format: uuid */
            verification: string;
            status: components["schemas"]["ReviewItemStatus"];
            origin: components["schemas"]["ReviewItemOrigin"];
            /** @description Shared by the items for the same claim on the same evidence, in any context. */
            group: string;
            /** Format: date-time */
            created_at: string;
            /** @description The claim's grade when the item was opened. */
            grade: components["schemas"]["Grade"];
            taken_by: string | null;
            taken_until: string | null;
            /** @description A raise that waits for a second reviewer. */
            proposed_raise: components["schemas"]["ProposedRaise"] | null;
            ruled_grade: components["schemas"]["Grade"] | null;
            /** @description The one that holds the ruling. */
            attestation: string | null;
            /** @description For a correction, the attestation of the ruling that it corrects. */
            replaces: string | null;
            question: string | null;
            /** @description The conversation before the question. */
            history: components["schemas"]["Message"][];
            response: string | null;
            /** @description The headings and lead-ins that the claim stands under, outermost first. */
            under: string[];
            /** @description The sentence or item just before the claim. */
            before: string | null;
            /** @description The claim as it stands, with its span in the response. */
            standing: components["schemas"]["Claim"];
            /** @description The text of each piece of its evidence. */
            passages: components["schemas"]["Passage"][];
            proposed_rationale: string | null;
        };
        /** ReviewItem */
        ReviewItem: {
            /** Format: uuid */
            id: string;
            /** Format: uuid */
            claim: string;
            /** Format: uuid */
            verification: string;
            status: components["schemas"]["ReviewItemStatus"];
            origin: components["schemas"]["ReviewItemOrigin"];
            /** @description Shared by the items for the same claim on the same evidence, in any context. */
            group: string;
            /** Format: date-time */
            created_at: string;
            /** @description The claim's grade when the item was opened. */
            grade: components["schemas"]["Grade"];
            taken_by: string | null;
            taken_until: string | null;
            /** @description A raise that waits for a second reviewer. */
            proposed_raise: components["schemas"]["ProposedRaise"] | null;
            ruled_grade: components["schemas"]["Grade"] | null;
            /** @description The one that holds the ruling. */
            attestation: string | null;
            /** @description For a correction, the attestation of the ruling that it corrects. */
            replaces: string | null;
        };
        /**
         * ReviewItemOrigin
         * @enum {string}
         */
        ReviewItemOrigin: "flag" | "reliance_check" | "reviewer";
        /** ReviewItemPage */
        ReviewItemPage: {
            results: components["schemas"]["ReviewItem"][];
            next: string | null;
        };
        /**
         * ReviewItemStatus
         * @enum {string}
         */
        ReviewItemStatus: "open" | "decided" | "withdrawn";
        /** RevocationList */
        RevocationList: {
            /** @description It holds the digest of `revoked`. */
            statement: {
                [key: string]: unknown;
            };
            signature: string;
            revoked: components["schemas"]["Revoked"];
        };
        /** Revoked */
        Revoked: {
            keys: string[];
            attestations: string[];
        };
        /** Rules */
        Rules: {
            /**
             * @default prefer_higher_tier
             * @enum {string}
             */
            on_conflict?: "prefer_higher_tier" | "require_review";
            /**
             * @default unconfirmed
             * @enum {string}
             */
            on_undated_source?: "unconfirmed" | "supported" | "allow";
            /**
             * @default unconfirmed
             * @enum {string}
             */
            on_superseded_source?: "unconfirmed" | "supported";
            /**
             * @default require_review
             * @enum {string}
             */
            on_unspecified_revision?: "require_review" | "allow";
        };
        /** Ruling */
        Ruling: {
            grade: components["schemas"]["Grade"];
            effect: components["schemas"]["Effect"];
            opinions: components["schemas"]["Opinion"][];
            /**
             * @description The attestation of the ruling that this one corrects.
             * @default null
             */
            replaces?: string | null;
        };
        /** SentEvent */
        SentEvent: {
            /** Format: uuid */
            id: string;
            type: string;
            data: {
                [key: string]: string | null;
            };
        };
        /** Signature */
        Signature: {
            /** @enum {string} */
            state: "valid" | "revoked" | "invalid";
            issuer: string;
            key_id: string;
            root: string;
            log_index: number;
            value: string;
        };
        /** SourceHistory */
        SourceHistory: {
            chains: components["schemas"]["Chain"][];
        };
        /** SourceNotice */
        SourceNotice: {
            /** @description Null if it is about the whole file, or the file has no pages. */
            page: number | null;
            message: string;
        };
        /**
         * Stance
         * @description What one passage says about one claim.
         * @enum {string}
         */
        Stance: "supports" | "contradicts" | "neutral";
        /**
         * Store
         * @description A managed store: documents that TruthLock hosts, with an index of their own.
         */
        Store: {
            id: string;
            /** @default  */
            title?: string;
        };
        /** StoreReport */
        StoreReport: {
            id: string;
            title: string;
            /**
             * @description While it needs indexing, the claims that depend on its unsearchable sources are refused.
             * @enum {string}
             */
            health: "ready" | "needs_indexing";
            sources: number;
            /** @description How many of its sources are in force today. */
            in_force: number;
            /** @description How many of its sources wait to be indexed again. */
            unsearchable: number;
            /** @description How many passages of its sources can be searched. */
            passages: number;
        };
        /** StoreReportPage */
        StoreReportPage: {
            results: components["schemas"]["StoreReport"][];
            next: string | null;
        };
        /** Submission */
        Submission: {
            /** @description The AI's answer. Markdown is understood. */
            response: string;
            /**
             * @description What the user asked. Claims are read as answers to it.
             * @default null
             */
            question?: string | null;
            /**
             * @description The conversation before the question, oldest first. It is context, and never evidence.
             * @default null
             */
            history?: components["schemas"]["Message"][] | null;
            /**
             * @description The case that it is about, for sources that apply to some only.
             * @default null
             */
            scope?: {
                [key: string]: string | number;
            } | null;
            /**
             * @description Evidence of the caller's own, ranked last. The organization must admit it.
             * @default null
             */
            documents?: components["schemas"]["SuppliedDocument"][] | null;
            /**
             * @description Grade against the sources in force on this UTC date.
             * @default null
             */
            as_of?: string | null;
            /**
             * @description For a trial: once it is graded, note what the policy would decide for this operation.
             * @default null
             */
            shadow?: components["schemas"]["Operation"] | null;
            /**
             * @description Claims to take as they are. Each must occur in the response; the rest of it is still checked.
             * @default null
             */
            claims?: string[] | null;
        };
        /** Successors */
        Successors: {
            by: string[];
        };
        /** SuppliedDocument */
        SuppliedDocument: {
            text: string;
            /** @default null */
            title?: string | null;
            /** @default null */
            effective?: string | null;
            /** @default null */
            revision?: string | null;
            /** @default null */
            url?: string | null;
        };
        /**
         * Thresholds
         * @description The least support, from the grader, that each passing grade needs.
         */
        Thresholds: {
            /** @default 0.9 */
            verified?: number;
            /** @default 0.7 */
            supported?: number;
        };
        /**
         * Treatment
         * @enum {string}
         */
        Treatment: "kept" | "caveated" | "left_out" | "repaired";
        /** TrustUpdate */
        TrustUpdate: {
            statement: {
                [key: string]: unknown;
            };
            signature: string;
        };
        /** TrustUpdatePage */
        TrustUpdatePage: {
            results: components["schemas"]["TrustUpdate"][];
            next: string | null;
        };
        /** Unfinished */
        Unfinished: {
            /** @description The AI's answer. Markdown is understood. */
            response: string;
            /**
             * @description What the user asked. Claims are read as answers to it.
             * @default null
             */
            question?: string | null;
            /**
             * @description The conversation before the question, oldest first. It is context, and never evidence.
             * @default null
             */
            history?: components["schemas"]["Message"][] | null;
            /**
             * @description The case that it is about, for sources that apply to some only.
             * @default null
             */
            scope?: {
                [key: string]: string | number;
            } | null;
            /**
             * @description Evidence of the caller's own, ranked last. The organization must admit it.
             * @default null
             */
            documents?: components["schemas"]["SuppliedDocument"][] | null;
            /**
             * @description How many code points of `response` the last reply released.
             * @default 0
             */
            released?: number;
            /** @default display */
            operation?: components["schemas"]["Operation"];
        };
        /** Verification */
        Verification: {
            /** Format: uuid */
            id: string;
            status: components["schemas"]["VerificationStatus"];
            /** Format: date-time */
            created_at: string;
            legal_hold: boolean;
            erased_at: string | null;
            /**
             * @description Why it failed.
             * @default null
             */
            error: string | null;
            /**
             * @description Of its weakest scored claim.
             * @default null
             */
            grade: components["schemas"]["Grade"] | null;
            /** @default false */
            stale: boolean;
            /** @default false */
            historical: boolean;
            /** @default false */
            invalidated: boolean;
            /** @default null */
            as_of: string | null;
            /**
             * @description The rules that were laxer than the strict default.
             * @default []
             */
            loosened: string[];
            /** @default null */
            question: string | null;
            /**
             * @description The conversation before the question.
             * @default []
             */
            history: components["schemas"]["Message"][];
            /** @default {} */
            scope: {
                [key: string]: string;
            };
            /**
             * @description The verification whose answer this one puts right.
             * @default null
             */
            repairs: string | null;
            /** @default null */
            response: string | null;
            /**
             * @description The one of the chain that split the response into claims.
             * @default null
             */
            extractor: components["schemas"]["Agent"] | null;
            /** @default [] */
            extractor_failures: components["schemas"]["AgentFailure"][];
            /** @default [] */
            claims: components["schemas"]["Claim"][];
            /** @default null */
            attestation: components["schemas"]["AttestationLink"] | null;
        };
        /**
         * VerificationStatus
         * @enum {string}
         */
        VerificationStatus: "queued" | "running" | "completed" | "failed";
        /** VerificationSummary */
        VerificationSummary: {
            /** Format: uuid */
            id: string;
            status: components["schemas"]["VerificationStatus"];
            /** Format: date-time */
            created_at: string;
            legal_hold: boolean;
            erased_at: string | null;
        };
        /** VerificationSummaryPage */
        VerificationSummaryPage: {
            results: components["schemas"]["VerificationSummary"][];
            next: string | null;
        };
        /** WebhookDelivery */
        WebhookDelivery: {
            /** Format: uuid */
            id: string;
            webhook: string;
            event: components["schemas"]["SentEvent"];
            status: components["schemas"]["DeliveryStatus"];
            attempts: number;
            /** Format: date-time */
            created_at: string;
            last_attempt_at: string | null;
            last_result: string;
        };
        /** WebhookDeliveryPage */
        WebhookDeliveryPage: {
            results: components["schemas"]["WebhookDelivery"][];
            next: string | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    list_verifications: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VerificationSummaryPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    verify_an_answer: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the result, 60 at most. */
                wait?: number;
            };
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Submission"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verification"];
                };
            };
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verification"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_a_verification: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the result, 60 at most. */
                wait?: number;
            };
            header?: never;
            path: {
                verification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verification"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    erase_a_verification: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                verification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verification"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    place_a_legal_hold: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                verification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No response body */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    lift_a_legal_hold: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                verification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No response body */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    regrade_a_verification: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the result, 60 at most. */
                wait?: number;
            };
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                verification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verification"];
                };
            };
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verification"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    count_the_outdated_records: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Regrade"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    regrade_the_outdated_records: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Regrade"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_an_attestation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                attestation_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Attestation"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_a_record: {
        parameters: {
            query?: {
                /** @description `evidence` leaves out all words of sources; `everything`, all text. */
                withhold?: "nothing" | "evidence" | "everything";
            };
            header?: never;
            path: {
                attestation_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    invalidate_a_record: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                attestation_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Invalidation"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Attestation"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    prove_one_claim: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                attestation_id: string;
                claim_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClaimProof"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_the_records_that_rely_on_a_source: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                source_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DependentPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_reliance_checks: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
                verification?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RelianceCheckPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_reliance: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the result, 60 at most. */
                wait?: number;
            };
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RelianceQuestion"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RelianceCheck"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_the_reliance_policy: {
        parameters: {
            query?: {
                /** @description The current one by default. */
                version?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PolicyVersion"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rule_on_several_review_items: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Adjudications"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Adjudicated"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_review_items: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                group?: string;
                limit?: number;
                status?: "open" | "decided" | "withdrawn";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewItemPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_a_review_item: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                review_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewCase"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    take_a_review_item: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                review_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewCase"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    release_a_review_item: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                review_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewItem"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rule_on_a_review_item: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                review_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Adjudication"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewItem"];
                };
            };
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewItem"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    correct_a_ruling: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                review_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Adjudication"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewItem"];
                };
            };
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewItem"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_a_quotation: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QuoteCheck"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckResult"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_a_citation: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CitationCheck"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckResult"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_arithmetic: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MathCheck"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckResult"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_a_code_base: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RepoCheck"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckResult"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_a_snippet: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CodeCheck"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckResult"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    read_the_source_history_of_an_address: {
        parameters: {
            query: {
                /** @description A US street address, with or without its ZIP code as claims had it. */
                address: string;
                /** @description How many of each chain's entries to give. */
                latest?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceHistory"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    read_the_source_history_of_a_verification: {
        parameters: {
            query?: {
                /** @description How many of each chain's entries to give. */
                latest?: number;
            };
            header?: never;
            path: {
                verification_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceHistory"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_the_hierarchy: {
        parameters: {
            query?: {
                /** @description The current one by default. */
                version?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HierarchyVersion"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_sources: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListedSourcePage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_a_source: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewSource"];
                "multipart/form-data": {
                    /** Id */
                    id: string;
                    /**
                     * Title
                     * @default
                     */
                    title?: string;
                    /**
                     * Revision
                     * @default null
                     */
                    revision?: string | null;
                    /**
                     * Effective
                     * @default null
                     */
                    effective?: string | null;
                    /**
                     * Expires
                     * @description The last day in force.
                     * @default null
                     */
                    expires?: string | null;
                    /**
                     * Superseded By
                     * @default []
                     */
                    superseded_by?: string[];
                    /**
                     * Url
                     * @default
                     */
                    url?: string;
                    /**
                     * Applies To
                     * @description The cases that it is for. A request's `scope` rules it in or out.
                     * @default {}
                     */
                    applies_to?: {
                        [key: string]: (string | number)[] | components["schemas"]["Range"];
                    };
                    /**
                     * Tier
                     * @description The tier's name.
                     */
                    tier: string;
                    /**
                     * Text
                     * @description Or, in a multipart form, a `file`.
                     * @default null
                     */
                    text?: string | null;
                    /**
                     * Format
                     * @description Of `text`: markdown, text, html, csv or json.
                     * @default markdown
                     */
                    format?: string;
                    /**
                     * Supersedes
                     * @default []
                     */
                    supersedes?: string[];
                    /**
                     * Store
                     * @description The managed store to hold it. For a new source, `default`.
                     * @default null
                     */
                    store?: string | null;
                    /** Format: binary */
                    file: Blob;
                };
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListedSource"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_a_source: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                source_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListedSource"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    replace_a_source: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                source_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewSource"];
                "multipart/form-data": {
                    /** Id */
                    id: string;
                    /**
                     * Title
                     * @default
                     */
                    title?: string;
                    /**
                     * Revision
                     * @default null
                     */
                    revision?: string | null;
                    /**
                     * Effective
                     * @default null
                     */
                    effective?: string | null;
                    /**
                     * Expires
                     * @description The last day in force.
                     * @default null
                     */
                    expires?: string | null;
                    /**
                     * Superseded By
                     * @default []
                     */
                    superseded_by?: string[];
                    /**
                     * Url
                     * @default
                     */
                    url?: string;
                    /**
                     * Applies To
                     * @description The cases that it is for. A request's `scope` rules it in or out.
                     * @default {}
                     */
                    applies_to?: {
                        [key: string]: (string | number)[] | components["schemas"]["Range"];
                    };
                    /**
                     * Tier
                     * @description The tier's name.
                     */
                    tier: string;
                    /**
                     * Text
                     * @description Or, in a multipart form, a `file`.
                     * @default null
                     */
                    text?: string | null;
                    /**
                     * Format
                     * @description Of `text`: markdown, text, html, csv or json.
                     * @default markdown
                     */
                    format?: string;
                    /**
                     * Supersedes
                     * @default []
                     */
                    supersedes?: string[];
                    /**
                     * Store
                     * @description The managed store to hold it. For a new source, `default`.
                     * @default null
                     */
                    store?: string | null;
                    /** Format: binary */
                    file: Blob;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListedSource"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remove_a_source: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                source_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No response body */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    supersede_a_source: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                source_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Successors"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListedSource"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_managed_stores: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StoreReportPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    provision_a_managed_store: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Store"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StoreReport"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_a_managed_store: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StoreReport"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remove_a_managed_store: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                store_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No response body */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_audit_entries: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditEntryPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_webhook_deliveries: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
                status?: "pending" | "delivered" | "failed";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WebhookDeliveryPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    replay_a_webhook_delivery: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                delivery_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WebhookDelivery"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    guard_an_answer: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the result, 60 at most. */
                wait?: number;
            };
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path: {
                verification_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["GuardOptions"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Guarded"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    release_a_part_of_a_stream: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Unfinished"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Released"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    answer_litellm: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GuardrailCall"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GuardrailVerdict"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_that_it_can_accept_work: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_that_the_process_runs: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    look_up_a_verify_code: {
        parameters: {
            query?: {
                /** @description Show the standing at this ISO 8601 time, or date. With no zone, it is UTC. */
                at?: string;
            };
            header?: never;
            path: {
                code: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PublicRecord"];
                    "text/html": string;
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    compare_a_text_with_a_record: {
        parameters: {
            query?: {
                /** @description Show the standing at this ISO 8601 time, or date. With no zone, it is UTC. */
                at?: string;
            };
            header?: never;
            path: {
                code: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/x-www-form-urlencoded": components["schemas"]["PastedAnswer"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PublicRecord"];
                    "text/html": string;
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_the_signing_keys: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                slug: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Jwks"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_the_newest_checkpoint: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                slug: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    prove_that_the_log_only_grew: {
        parameters: {
            query: {
                /** @description The size of the earlier checkpoint. */
                from: number;
                /** @description The size of the later one. */
                to: number;
            };
            header?: never;
            path: {
                slug: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConsistencyProof"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_receipts: {
        parameters: {
            query?: {
                content_sha256?: string;
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReceiptSummaryPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    anchor_a_content_hash: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ContentHash"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Receipt"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_a_receipt: {
        parameters: {
            query?: {
                /** @description Have the receipt carry the outside timestamps that it has so far. */
                anchors?: boolean;
            };
            header?: never;
            path: {
                receipt_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Receipt"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_a_receipt: {
        parameters: {
            query?: {
                /** @description Have the receipt carry the outside timestamps that it has so far. */
                anchors?: boolean;
                content_sha256?: string;
            };
            header?: never;
            path: {
                receipt_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckedReceipt"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    verify_a_claim: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the result, 60 at most. */
                wait?: number;
            };
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ClaimRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Enveloped"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_a_record_as_an_envelope: {
        parameters: {
            query?: {
                /** @description Noted in the graph, unless the record was graded for a domain. */
                domain?: "physics" | "math" | "cs" | "astronomy" | "materials" | "general";
                /** @description Below this, a claim that passes is UNVERIFIED. 0.5 admits `supported` too. */
                min_confidence?: number;
            };
            header?: never;
            path: {
                attestation_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Enveloped"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_a_record_as_a_credential: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                attestation_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_trusted_issuers: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuerPage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    trust_an_issuer: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Entry"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Issuer"];
                };
            };
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Issuer"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revoke_an_issuer: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["IssuerRevocation"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Issuer"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    read_the_revocations_of_peers: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat gets the first reply, but is never allowed what the record no longer allows. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PeersRead"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_the_updates_of_the_trust_registry: {
        parameters: {
            query?: {
                /** @description Opaque. Follow `next` rather than building it. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TrustUpdatePage"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_the_did_document: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                slug: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_the_revocation_list: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                slug: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RevocationList"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_a_signing_key: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                kid: string;
                slug: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Jwk"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_the_status_of_an_attestation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                attestation_id: string;
                slug: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AttestationStatus"];
                };
            };
            /** @description Something is out of reach, or not finished. Try again later. */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A mistake in the request, named by `code`. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
