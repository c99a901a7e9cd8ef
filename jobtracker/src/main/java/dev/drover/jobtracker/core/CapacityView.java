package dev.drover.jobtracker.core;

import dev.drover.protocol.message.TaskSpec;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The workers in service, as a placement policy may see them. */
interface CapacityView {
  /** Of the allowed workers that have room for the task now, the one with most cores free. */
  @Nullable Worker roomiest(TaskSpec task, Predicate<Worker> allowed);

  /** An allowed worker that has a core free and would have room if it were idle. */
  @Nullable Worker nearestToRoom(TaskSpec task, Predicate<Worker> allowed);

  /** How many would have room if they were idle. */
  int countLargeEnough(TaskSpec task);

  Collection<Worker> onHost(String hostKey);

  Collection<Worker> inRack(String rack);

  boolean hasSeveralRacks();
}
