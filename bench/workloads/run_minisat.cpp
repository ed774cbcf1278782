// Usage: run_minisat SEED PROBLEMS. Solves random 3-SAT problems, of which about half have a
// solution.
#include <minisat/simp/SimpSolver.h>

#include <cstdio>
#include <random>

namespace
{

// 4.26 clauses to a variable is where such problems are hardest.
constexpr int variables = 180, clauses = variables * 426 / 100;

void solve_one(std::mt19937 &random)
{
    Minisat::SimpSolver solver;
    for (int i = 0; i < variables; i++)
        solver.newVar();
    for (int i = 0; i < clauses; i++) {
        Minisat::vec<Minisat::Lit> clause;
        while (clause.size() < 3)
            clause.push(Minisat::toLit(int(random() % (2UL * variables))));
        solver.addClause(clause);
    }
    bool satisfiable = solver.solve();
    std::printf("%d after %llu conflicts\n", satisfiable, (unsigned long long)solver.conflicts);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    try {
        std::mt19937 random(std::strtoul(argv[1], nullptr, 10));
        for (long left = std::strtol(argv[2], nullptr, 10); left > 0; left--)
            solve_one(random);
    } catch (...) {
        return 1;
    }
}
