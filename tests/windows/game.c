// Stands in for Gothic2.exe: it leaves a file behind, in the folder that it was started in.
#include <stdio.h>

int main(void) {
    return fopen("started.txt", "w") == NULL;
}
