package dev.drover.jobtracker.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Split;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SplitsTest {
  @Property(seed = "1", tries = 500)
  void aChangedByteGivesReadableSplitsOrARefusal(
      @ForAll @IntRange(max = 44) int position, @ForAll byte value) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int i = 0; i < 3; i++) {
      Split.newBuilder()
          .setLength(100)
          .addHosts("elm")
          .setDescription("file:0+" + i)
          .build()
          .writeDelimitedTo(out);
    }
    byte[] bytes = out.toByteArray();
    bytes[position] = value;
    try {
      Splits splits = new Splits(bytes, 3);
      assertThat(splits.get(2)).isNotNull();
    } catch (UserException refusal) {
      assertThat(refusal).hasMessageContaining("splits are damaged");
    }
  }
}
