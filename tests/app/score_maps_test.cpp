#include "app/jobs/score_maps.h"

#include <QJsonArray>

#include "app/core/table_text.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

class ScoreMapsTest : public QObject {
  Q_OBJECT

  Scratch folder_;
  QString said_;

  /// A map of 40×20 that is right, but for its first columns, which are 2.5 px off.
  void write_map(const std::string& name, int wrong_columns) const {
    cv::Mat1f map(20, 40, 8);
    map.colRange(0, wrong_columns) = 10.5;
    make_folder((folder_ / name).parent_path());
    folder_.write(name, encode_disparity(name, map));
  }

  ScoredFolders score(const std::vector<std::string>& methods, const std::string& table = {}) {
    FolderScoring job{
        .folders = {}, .data_set = folder_ / "set", .table_file = table.empty() ? Path() : folder_ / table};
    for (const std::string& method : methods) job.folders.push_back(folder_ / method);
    said_.clear();
    return score_folders(job,
                         [this](const Finding& notice) { said_ += QString::fromStdString(notice.message); });
  }

 private slots:
  void initTestCase() {
    for (const std::string scene : {"set/Art", "set/Art_2", "set/Books"}) {
      write_map(scene + "/disp0GT.pfm", 0);
      for (const char* view : {"/im0.png", "/im1.png"})
        folder_.write_image(scene + view, shifted_noise({40, 20}, 8).left);
    }
    write_map("ours/Art.pfm", 4);
    write_map("ours/Art.depth.pfm", 40);
    write_map("ours/Art_2.png", 8);
    write_map("ours/disp_0/Books.npy", 12);
    write_map("R&D/Art/disp0RD.pfm", 20);
    write_map("R&D/Art_2_disp.pfm", 10);
    write_map("R&D/Art_2_disp.png", 40);
  }

  void the_table_has_every_scene_and_names_what_is_missing() {
    score({"ours", "R&D"}, "t.csv");
    VERIFY_CONTAINS(said_, "The mean of 'R&D' lacks 1 of 3 frames: Books.");
    QCOMPARE(read_file(folder_ / "t.csv"),
             "method,Art,Art_2,Books,mean,missing,metric\n"
             "ours,10.000,20.000,30.000,20.000,,bad-1 (%)\nR&D,50.000,25.000,,37.500,Books,bad-1 (%)\n");
    score({"ours", "R&D"}, "t.md");
    VERIFY_CONTAINS(read_file(folder_ / "t.md").c_str(),
                    "| R\\&D | 50.00 | 25.00 | – | 37.50\\* |\n\n\\* The mean of R\\&D lacks Books.");
    score({"ours", "R&D"}, "t.tex");
    VERIFY_CONTAINS(read_file(folder_ / "t.tex").c_str(), "bad-1 (\\%) & Art & Art\\_2 & Books & mean \\\\");
    VERIFY_CONTAINS(error_of([&] { score({"ours"}, "t.txt"); }), ".csv, .md or .tex");
  }

  void the_command_gives_the_means() {
    const ProgramRun run =
        run_program("vergence-cli", {"eval", folder_ / "ours", folder_ / "R&D", folder_ / "set", "--json"});
    const QJsonObject second = run.json().value("methods").toArray().at(1).toObject();
    QCOMPARE(second["name"].toString(), "R&D");
    QCOMPARE((std::array{second["frames"].toInt(), second["missing"].toInt()}), (std::array{2, 1}));
    QCOMPARE((std::array{second["bad_2"].toDouble(), second["bad_3"].toDouble()}), (std::array{37.5, 0.0}));
  }

  void a_map_that_is_damaged_or_ambiguous_counts_as_missing() {
    write_map("odd/Art.pfm", 4);
    write_map("odd/Art_2-a.pfm", 4);
    write_map("odd/Art_2-b.pfm", 8);
    folder_.write("odd/Books.pfm", "Pf\n40 20\n-1\n");
    const MethodTable table = score({"odd"}).table;
    QCOMPARE(table.scenes_missing_from(table.methods[0]), (std::vector<std::string>{"Art_2", "Books"}));
    VERIFY_CONTAINS(said_, QRegularExpression("could be the map of 'Art_2'.*Books.pfm"));
    // The truth itself is nobody's result.
    VERIFY_CONTAINS(error_of([&] { score({"set"}); }), "no usable map");
  }

  void a_map_of_half_the_size_is_scaled_up() {
    cv::Mat1f half(10, 20, 4);
    half.col(0) = 4.75;
    const Path map = folder_.write("half.pfm", encode_disparity("half.pfm", half));
    const auto say = [this](const Finding& notice) { said_ = QString::fromStdString(notice.message); };
    const Scores scores =
        score_map(map, {}, {folder_ / "set/Art/disp0GT.pfm"}, Holes::Fill, say)->scores.headline();
    QCOMPARE((std::array{scores.bad_1, scores.bad_2}), (std::array{5.0, 0.0}));
    VERIFY_CONTAINS(said_, "scaled up");
  }

  void a_depth_is_not_taken_for_a_disparity() {
    for (const char* name : {"Art.depth.pfm", "Art_Depth.npy", "Art/depth0.pfm", "depth/Art.pfm",
                             "Art.confidence.pfm", "Art_2_disp_conf.pfm", "depth_net/Books_disp.pfm"})
      write_map(std::string("kinds/") + name, 4);
    const MethodTable table = score({"kinds"}).table;
    QCOMPARE(table.scenes_missing_from(table.methods[0]), (std::vector<std::string>{"Art", "Art_2"}));
    const auto score_one = [&](const char* name) {
      return run_program("vergence-cli", {"eval", folder_ / "kinds" / name, folder_ / "set/Art/disp0GT.pfm"});
    };
    QCOMPARE(score_one("Art.depth.pfm").status, 1);
    VERIFY_CONTAINS(score_one("Art_Depth.npy").error, "holds no disparities");
  }

  void names_stay_text() {
    QCOMPARE(latex_cell("a|b<c>"), "a\\textbar{}b\\textless{}c\\textgreater{}");
    QCOMPARE(latex_cell(" [!`\"'--"), "{} [!\\textasciigrave{}\\texttt{\\char34}\\textquotesingle{}-{}-");
    QCOMPARE(latex_cell("[a]\\input{b}_50%"), "{}[a]\\textbackslash{}input\\{b\\}\\_50\\%");
    QCOMPARE(markdown_cell("_a_b|<i>"), "\\_a_b\\|\\<i\\>");
    QCOMPARE(csv_cell("=1,2"), "\"'=1,2\"");
  }
};

VERGENCE_SUITE(ScoreMapsTest, "score_maps");

}  // namespace vergence::test

#include "score_maps_test.moc"
