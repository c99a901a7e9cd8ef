package dev.drover.child.task;

import dev.drover.child.merge.BlockCompression;
import dev.drover.child.merge.Merger;
import dev.drover.child.record.KeyOrder;
import dev.drover.child.record.RecordTypes;
import dev.drover.child.record.Scratch;
import java.io.IOException;

/** The parts that both ends of the shuffle need, made once for an attempt. */
public record Engine(
    RecordTypes types,
    KeyOrder order,
    BlockCompression compression,
    Scratch scratch,
    MemoryBudget memory,
    Merger merger) {

  public static Engine of(Attempt attempt) throws IOException {
    RecordTypes types = RecordTypes.of(attempt.conf());
    KeyOrder order = types.orderedBy(attempt.conf().getOutputKeyComparator());
    BlockCompression compression = new BlockCompression(attempt.conf());
    Scratch scratch = new Scratch(attempt.order().getScratchFoldersList());
    MemoryBudget memory = new MemoryBudget(attempt);
    Merger merger =
        new Merger(order, compression, scratch, attempt.reporter(), memory.mergeBytes());
    return new Engine(types, order, compression, scratch, memory, merger);
  }
}
