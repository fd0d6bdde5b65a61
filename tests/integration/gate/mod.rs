//! One conformance suite, for SQLite and for each way to run PostgreSQL.

mod approval;
mod calls;
mod carrying_out;
pub mod desk;
mod formats;
mod hand_over;
mod masking;
mod once;
mod outcomes;
pub mod place;
mod processes;
mod rights;
#[cfg(feature = "postgres")]
mod servers;
mod storage;

#[cfg(feature = "tool")]
use crate::programs::gate as command;

macro_rules! suite {
    ($name:ident, $setup:ident, #[$attribute:meta], $($(#[$condition:meta])? $module:ident::$case:ident,)*) => {
        mod $name {
            $(#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            #[$attribute]
            $(#[$condition])?
            async fn $case() {
                let place = super::place::Place::new(super::place::Setup::$setup).await;
                super::$module::$case(&place).await;
                place.remove().await;
            })*
        }
    };
}

macro_rules! conformance {
    ($($cases:tt)*) => {
        suite!(sqlite, Sqlite, #[cfg(test)], $($cases)*);
        #[cfg(feature = "postgres")]
        suite!(postgres, Direct, #[ignore = "needs PostgreSQL"], $($cases)*);
        #[cfg(feature = "postgres")]
        suite!(pgbouncer, Pooled, #[ignore = "needs PgBouncer"], $($cases)*);
        #[cfg(feature = "postgres")]
        suite!(repeatable_read, RepeatableRead, #[ignore = "needs PostgreSQL"], $($cases)*);
        #[cfg(feature = "postgres")]
        suite!(data_rights, DataRights, #[ignore = "needs PostgreSQL"], $($cases)*);
    };
}

conformance! {
    once::nothing_is_allowed_by_default,
    once::the_gates_own_guard_checks_again,
    once::a_key_runs_once_for_its_actor,
    once::racing_tasks_run_an_action_once,
    once::failed_unverified_and_done_are_distinct,
    once::a_slow_action_keeps_its_lease,
    outcomes::an_action_finishes_when_its_caller_has_gone,
    outcomes::a_caller_may_go_at_any_point_whatever_the_type,
    outcomes::an_executor_that_does_not_know_leaves_a_doubt_to_settle,
    outcomes::a_panic_is_recorded_and_then_reaches_the_caller,
    outcomes::the_executor_runs_in_the_task_of_a_caller_who_stays,
    outcomes::a_result_is_stored_after_a_short_failure,
    outcomes::a_result_that_cannot_be_stored_reaches_the_caller_and_is_stored_later,
    outcomes::a_late_outcome_leaves_a_settlement_and_a_new_record_alone,
    approval::a_draft_survives_a_restart_and_needs_its_digest_and_approver,
    approval::drafts_are_listed_in_pages_declined_and_expire,
    approval::rules_and_permission_are_checked_again,
    approval::a_draft_of_a_changed_contract_is_readable_and_never_runs_unchecked,
    approval::a_persons_value_goes_through_the_same_checks,
    rights::a_decision_under_way_never_reaches_a_draft_that_took_the_key,
    rights::a_rule_that_cannot_decide_leaves_the_draft_waiting,
    rights::with_separate_duties_nobody_approves_their_own_action,
    rights::no_draft_is_stored_that_nobody_may_approve,
    rights::settling_needs_a_right,
    rights::a_former_approver_cannot_correct_a_draft_past_the_policy,
    rights::gates_whose_contracts_share_a_name_are_told_apart,
    rights::a_draft_follows_its_type_to_another_module_or_program,
    carrying_out::racing_gates_carry_each_approval_out_once,
    carrying_out::a_panic_over_one_approval_holds_up_no_other,
    carrying_out::an_approved_draft_of_format_1_goes_to_the_gate_with_its_fingerprint,
    carrying_out::gates_from_two_untitled_schemas_carry_out_only_their_own,
    carrying_out::an_approval_meets_todays_rules_and_policy,
    carrying_out::an_approval_that_is_declined_or_expires_never_runs,
    hand_over::a_hand_over_holds_the_draft_its_faults_and_its_doubts,
    hand_over::a_case_keeps_the_secrets_that_only_the_gate_knows_of,
    hand_over::a_mask_is_refused_only_where_the_draft_had_none,
    hand_over::a_policy_asks_for_approval_only_when_there_are_doubts,
    masking::no_spelling_of_a_secret_reaches_a_reason_a_listing_or_the_audit,
    masking::a_guard_that_masks_less_today_gives_no_stored_secret_away,
    masking::the_gates_own_words_are_left_alone,
    storage::any_text_is_stored_whole,
    storage::sensitive_values_are_masked_and_sources_kept_on_request,
    storage::only_old_finished_records_are_purged,
    storage::every_filter_pages_through_records_as_their_deadlines_left_them,
    storage::a_purge_goes_through_more_records_than_a_batch_holds,
    formats::a_newer_database_is_refused,
    formats::a_database_of_format_1_opens_whole,
    formats::every_state_of_format_1_migrates_whole_and_goes_on,
    formats::a_database_of_format_2_opens_whole,
    formats::processes_that_start_together_migrate_once,
    formats::a_migration_that_is_killed_halfway_changes_nothing,
    processes::four_racing_processes_run_each_action_once,
    processes::kills_lose_no_proposal_and_run_nothing_twice,
    #[cfg(feature = "tool")]
    command::an_operator_sees_decides_and_purges,
    #[cfg(feature = "tool")]
    command::only_the_verb_migrate_changes_the_tables,
}
