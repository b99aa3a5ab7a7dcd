#include <cudnn.h>
#include <stdio.h>

int main(void) {
  printf("%d %zu\n", (int)CUDNN_VERSION, cudnnGetVersion());
  return 0;
}
