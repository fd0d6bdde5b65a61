//! One conformance suite, for both stores.

mod approval;
mod calls;
mod desk;
mod masking;
mod once;
mod processes;
mod storage;

macro_rules! conformance {
    ($($module:ident::$case:ident,)*) => {
        mod sqlite {
            $(#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn $case() {
                super::$module::$case(&super::desk::Place::sqlite()).await;
            })*
        }

        #[cfg(feature = "postgres")]
        mod postgres {
            $(#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            #[ignore = "needs PostgreSQL"]
            async fn $case() {
                let place = super::desk::Place::postgres().await;
                super::$module::$case(&place).await;
                place.remove().await;
            })*
        }
    };
}

conformance! {
    once::nothing_is_allowed_by_default,
    once::the_gates_own_guard_checks_again,
    once::a_key_runs_once_for_its_actor,
    once::racing_tasks_run_an_action_once,
    once::failed_unverified_and_done_are_distinct,
    once::a_dropped_call_is_in_doubt_and_never_runs_again,
    once::a_slow_action_keeps_its_lease,
    approval::a_draft_survives_a_restart_and_needs_its_digest_and_approver,
    approval::drafts_are_listed_in_pages_declined_and_expire,
    approval::rules_and_permission_are_checked_again,
    approval::a_draft_of_a_changed_contract_is_readable_and_never_runs_unchecked,
    approval::a_persons_value_goes_through_the_same_checks,
    masking::no_spelling_of_a_secret_reaches_a_reason_a_listing_or_the_audit,
    masking::the_gates_own_words_are_left_alone,
    storage::any_text_is_stored_whole,
    storage::sensitive_values_are_masked_and_sources_kept_on_request,
    storage::only_old_finished_records_are_purged,
    storage::a_newer_database_is_refused,
    storage::a_database_of_format_1_opens_whole,
    processes::four_racing_processes_run_each_action_once,
    processes::kills_lose_no_proposal_and_run_nothing_twice,
}
