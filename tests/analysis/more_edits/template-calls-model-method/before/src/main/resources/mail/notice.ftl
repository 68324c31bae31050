Your payment is late.
<#include "footer.ftl">
