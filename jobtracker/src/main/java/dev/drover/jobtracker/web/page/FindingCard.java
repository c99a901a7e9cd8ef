package dev.drover.jobtracker.web.page;

import dev.drover.protocol.message.Finding;
import dev.drover.protocol.naming.AttemptNames;
import java.util.ArrayList;
import java.util.List;

/** A finding as the job's page shows it. A command that ends the remedy is set apart. */
record FindingCard(
    String kind,
    String heading,
    List<Block> blocks,
    String remedy,
    String command,
    String attemptId,
    String more) {

  /** A paragraph, or a run of indented lines, which are quoted from the job. */
  record Block(String text, boolean verbatim) {}

  private static final String INDENT = "  ";

  static FindingCard of(Finding finding) {
    String remedy = finding.getRemedy();
    int command = remedy.indexOf(": bin/drover ");
    return new FindingCard(
        finding.getKind(),
        finding.getTitle(),
        blocks(finding.getDetail()),
        command < 0 ? remedy : remedy.substring(0, command + 1),
        command < 0 ? "" : remedy.substring(command + 2),
        finding.hasAttempt() ? AttemptNames.format(finding.getAttempt()) : "",
        finding.getKind().startsWith("fail") ? "Stack trace and logs" : "Open the attempt");
  }

  private static List<Block> blocks(String detail) {
    List<Block> blocks = new ArrayList<>();
    for (String line : detail.lines().toList()) {
      int last = blocks.size() - 1;
      if (!line.startsWith(INDENT)) {
        blocks.add(new Block(line, false));
      } else if (last >= 0 && blocks.get(last).verbatim()) {
        blocks.set(
            last,
            new Block(blocks.get(last).text() + "\n" + line.substring(INDENT.length()), true));
      } else {
        blocks.add(new Block(line.substring(INDENT.length()), true));
      }
    }
    return blocks;
  }
}
