package dev.drover.patches.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.hadoop.io.Text;

/** Text's static encode and decode are unpatched, and are what set and toString used to call. */
class TextPatchTest {
  @Property(tries = 5000, seed = "1")
  @SuppressWarnings("ByteBufferBackingArray") // Text takes the whole array too.
  void setGivesTheEncodersWholeArray(@ForAll("strings") String string)
      throws CharacterCodingException {
    ByteBuffer expected = Text.encode(string);
    Text text = new Text(string);
    assertThat(text.getBytes()).isEqualTo(expected.array());
    assertThat(text.getLength()).isEqualTo(expected.limit());
    assertThat(text.getTextLength()).isEqualTo(string.length());
  }

  @Property(tries = 20_000, seed = "2")
  void toStringReplacesMalformedInputAsTheDecoderDoes(@ForAll("bytes") byte[] bytes)
      throws CharacterCodingException {
    assertThat(new Text(bytes).toString()).isEqualTo(Text.decode(bytes));
  }

  @Provide
  Arbitrary<String> strings() {
    return Arbitraries.of('a', 'b', 'c', 'é', '€', (char) 0xD83D, (char) 0xDE00)
        .array(char[].class)
        .ofMaxSize(60)
        .map(String::new);
  }

  @Provide
  Arbitrary<byte[]> bytes() {
    return Arbitraries.of(
            0x61, 0x80, 0x90, 0xA0, 0xBF, 0xC0, 0xC2, 0xE0, 0xE2, 0xED, 0xF0, 0xF4, 0xF5, 0xFF)
        .map(Integer::byteValue)
        .array(byte[].class)
        .ofMaxSize(8);
  }
}
