package io.penstock.files.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

class PieceTest {
  @RepeatedTest(200)
  void eachPieceIsInOneFileAndFilesAreFewAndFit(RepetitionInfo seed) {
    Random random = new Random(seed.getCurrentRepetition());
    long most = 1L << (20 + random.nextInt(9));
    long largest = 1 + (most >> random.nextInt(8));
    List<Piece> pieces =
        IntStream.range(0, 1 + random.nextInt(60))
            .mapToObj(
                number -> new Piece("p" + number, "", 1 + random.nextLong(largest - 1), 0, true))
            .toList();
    long all = pieces.stream().mapToLong(Piece::bytes).sum();

    List<List<Piece>> files = Piece.dealt(pieces, most);

    assertThat(files.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(pieces);
    assertThat(files).allMatch(file -> file.stream().mapToLong(Piece::bytes).sum() <= most);
    assertThat((long) files.size())
        .isLessThanOrEqualTo(all <= most ? 1 : 1 + all / Math.min(most / 2, 32 << 20));
  }
}
