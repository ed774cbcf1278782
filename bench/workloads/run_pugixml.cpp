// Usage: run_pugixml FILE ROUNDS. Parses XML into a tree, queries it with XPath, edits and prints
// it.
#include "rounds.h"

#include <pugixml.hpp>

namespace
{

struct digesting_writer : pugi::xml_writer {
    uint64_t sum = 0;

    void write(const void *data, size_t size) override
    {
        sum = digest(sum, data, size);
    }
};

uint64_t work(const char *data, size_t size)
{
    pugi::xml_document document;
    require(document.load_buffer(data, size), "parsing");
    digesting_writer writer;
    for (const char *query : {"count(//reply[@votes > 25])", "sum(/articles/article[tag]/@id)",
                              "count(//text[contains(., 'which')])"})
        writer.sum = writer.sum * 31 + uint64_t(pugi::xpath_query(query).evaluate_number(document));
    for (const pugi::xpath_node &draft : document.select_nodes("/articles/article[@draft]"))
        draft.node().append_attribute("length") = strlen(draft.node().child_value("text"));
    document.save(writer);
    return writer.sum;
}

} // namespace

int main(int argc, char **argv)
{
    try {
        return run_rounds(argc, argv, work);
    } catch (const std::exception &error) {
        puts(error.what());
        return 1;
    }
}
