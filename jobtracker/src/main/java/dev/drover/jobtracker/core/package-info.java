/**
 * All cluster state and every decision about it. One thread owns everything here; it does no I/O
 * and reads no clock, so a simulation can drive it from a seed. {@link
 * dev.drover.jobtracker.core.Core} is the way in.
 *
 * <p>What must survive a restart changes only in {@code Ledger}, by applying a record, live and in
 * recovery alike. The rest, such as progress and who was heard when, is learnt again from the
 * workers. Collections that are iterated keep their order, so that runs repeat exactly.
 */
package dev.drover.jobtracker.core;
